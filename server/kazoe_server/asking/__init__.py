"""A question in Japanese or simple English to the queries that it may mean.

Rules read what has a grammar: `line` cuts the question into words, `pieces` into cues, times,
quantities and nouns, and `terms` joins compounds. Fitted `classifiers` then decide from `features`
which nouns are `subjects`, and what the `question` wants. `readings` drafts the queries, or
`following` refines the last one, and `meaning` chooses between them. Where the words alone do not
decide, they ask the corpus's `holdings`.
"""
