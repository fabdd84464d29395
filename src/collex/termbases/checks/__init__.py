"""Documents or a translation memory, held against a termbase."""
