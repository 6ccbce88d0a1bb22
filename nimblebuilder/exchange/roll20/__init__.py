"""Roll20's characters."""
