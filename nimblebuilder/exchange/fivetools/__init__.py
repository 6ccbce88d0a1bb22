"""5etools' JSON books and homebrew."""
