"""Character → blocks → one fitted page, or plain text."""
