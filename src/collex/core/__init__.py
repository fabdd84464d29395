"""What all other packages share: errors, messages, limits, arrays, keys and the table."""
