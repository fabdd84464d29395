"""Files to documents of plain text."""
