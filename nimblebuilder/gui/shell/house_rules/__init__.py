"""The window of Packs, House rules."""
