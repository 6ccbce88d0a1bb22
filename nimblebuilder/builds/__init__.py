"""The saved character: decisions, never results."""
