"""Turn the content that a table already has into a pack."""
