"""Where things go on a page: type, columns, fitting, and the marks that a painter draws."""
