"""Rules to read: an article for any entry, the search over all of them, and the links between them."""
