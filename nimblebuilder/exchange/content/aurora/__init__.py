"""Aurora's XML."""
