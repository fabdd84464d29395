"""Plain text to sentences of tokens with tags and lemmas."""
