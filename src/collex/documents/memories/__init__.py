"""Translation memories of any format, as units with a text for each language."""
