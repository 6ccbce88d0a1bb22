"""Qt models and delegates over the library and the character."""
