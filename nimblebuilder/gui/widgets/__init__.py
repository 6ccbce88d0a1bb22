"""Small shared widgets. Everything here shows users' text as text, never as markup."""
