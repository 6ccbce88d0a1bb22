"""Foundry VTT dnd5e actors."""
