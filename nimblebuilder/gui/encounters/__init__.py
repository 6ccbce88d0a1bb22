"""The GM's window: the bestiary, planning an encounter, and running the fight."""
