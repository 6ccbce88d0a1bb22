"""The Play view, and the pages of odds."""
