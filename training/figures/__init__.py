"""Labels, fitting and evaluation for figures. Not in the wheel."""
