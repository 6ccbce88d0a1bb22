"""Spells and items in CSV files and Excel workbooks."""
