"""Where words begin and which they are, and the compounds of each sentence."""
