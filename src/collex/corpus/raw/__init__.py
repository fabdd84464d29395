"""Raw text: documents to plain text, text to sentences and tokens, tokens to tags and lemmas."""
