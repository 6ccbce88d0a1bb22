"""Writing the user's files so that nothing is lost."""
