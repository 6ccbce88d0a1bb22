"""The one way to write an entry: typed drafts and rules, repair, renaming ids, and matching names."""
