"""The small languages that packs are written in: formulas, dice and tag filters."""
