"""Read, check and merge content packs."""
