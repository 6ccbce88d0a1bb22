"""D&D Beyond: its JSON, from `character`, and its PDF sheet, from `pdf`."""
