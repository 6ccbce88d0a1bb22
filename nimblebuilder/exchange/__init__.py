"""Other tools' files. Each tool has a folder, and `registry` says which of them reads a file."""
