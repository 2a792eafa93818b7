"""Japanese text: bulk folding, numbers, sentences, dates and morphology."""
