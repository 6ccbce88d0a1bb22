"""The GM's side of the table: the bestiary, encounters, fights, and what a party does between them."""
