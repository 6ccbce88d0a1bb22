"""Book text: Markdown, plain text, and lines that were copied from a PDF. `booktext` does the reading."""
