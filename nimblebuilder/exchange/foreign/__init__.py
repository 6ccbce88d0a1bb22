"""What every reader of characters shares: the `ForeignCharacter` that it fills in, and tools for reading."""
