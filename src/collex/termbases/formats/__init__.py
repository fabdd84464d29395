"""A reader for each format of termbase."""
