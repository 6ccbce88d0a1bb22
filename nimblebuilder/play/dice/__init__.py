"""Rolling dice, and the exact odds of a roll."""
