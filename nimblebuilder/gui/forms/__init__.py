"""The forms in which entries are written, for the pack editor and for inventing."""
