"""Fitting the weights to labelled text. Nothing else imports this package."""
