"""A question in Japanese or simple English to the queries that it may mean.

`pieces` cuts the line into cue words, periods, quantities and terms; `question` gathers those into
what is wanted and of what; `readings` drafts a query for each reading, asking `holdings` wherever
the words alone do not decide; and `following` first fills in what a line takes from the last query.
"""
