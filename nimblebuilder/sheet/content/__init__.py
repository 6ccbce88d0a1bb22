"""What a sheet says: blocks of rows and spans, with no word yet of where they go or how large they are."""
