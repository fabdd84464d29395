"""One annotator's review of one table."""
