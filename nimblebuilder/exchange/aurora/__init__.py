"""Aurora's files: books as XML elements, and `.dnd5e` characters."""
