"""An article to the records of its figures, at index time."""
