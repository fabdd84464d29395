"""Accepted terms as glossary entries, and termbase files."""
