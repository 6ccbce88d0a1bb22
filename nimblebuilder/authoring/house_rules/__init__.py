"""A table's own rules: the forms for them, the pack that holds them, and what each does to a character."""
