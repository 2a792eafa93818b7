"""Statistics in prose: `reading` makes records at index time, and `graphs` answers from them."""
