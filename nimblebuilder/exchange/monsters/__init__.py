"""Monsters in the JSON of Foundry, Open5e and Improved Initiative. Each is put in a book's words, for `booktext`."""
