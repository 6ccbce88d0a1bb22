"""Fight Club 5e's XML: its characters, the summaries of them that Game Master 5e keeps, and compendiums."""
