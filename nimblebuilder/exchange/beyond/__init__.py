"""D&D Beyond's characters, as JSON and as PDF sheets."""
