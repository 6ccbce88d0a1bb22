"""Open files: their undo history, their autosaves and their place on disk."""
