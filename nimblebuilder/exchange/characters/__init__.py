"""Characters from other tools."""
