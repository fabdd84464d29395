"""Projects on disk: their folders, their uploads and their dictionary entries."""
