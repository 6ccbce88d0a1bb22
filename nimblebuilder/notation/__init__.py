"""The small languages that packs are written in: text in, values out."""
