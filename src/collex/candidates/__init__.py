"""Token batches to occurrences, and those to counts or concordance lines."""
