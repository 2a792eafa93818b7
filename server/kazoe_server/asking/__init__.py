"""A question in Japanese or simple English to the queries that it may mean.

`line` cuts it into words, and `pieces` into cues, times, quantities and terms, which `terms`
settles. `question` gathers those into what is wanted and of which `subjects`. `readings` drafts a
query for each reading, or `following` refines the last query, and `meaning` chooses between them.
Wherever the words alone do not decide, they ask the corpus's `holdings`.
"""
