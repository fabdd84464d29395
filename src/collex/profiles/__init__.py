"""What goes with a word: its profile, two profiles side by side, and the words with a similar one.

All three read a `Scan`, or the `StoredTables` of an index, which give the same answers at once.
"""
