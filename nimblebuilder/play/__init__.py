"""Exact odds, rolls and turn budgets."""
