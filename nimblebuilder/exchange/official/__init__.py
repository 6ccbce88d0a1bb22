"""The official fillable character sheets of 2014 and 2024, as players fill them in."""
