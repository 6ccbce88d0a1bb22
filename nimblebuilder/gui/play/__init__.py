"""Tools for the table: odds, rolls and the turn planner."""
