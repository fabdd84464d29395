"""Finding occurrences again: concordances, examples and profiles."""
