"""The pages on which one character is built."""
