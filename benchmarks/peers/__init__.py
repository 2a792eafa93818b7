"""Each system under test, in its best set-up, behind the same few methods."""
