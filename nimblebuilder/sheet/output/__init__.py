"""Finished sheets as files: PDF, plain text and Markdown."""
