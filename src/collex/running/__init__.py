"""Who runs the tasks, and where their partial results wait."""
