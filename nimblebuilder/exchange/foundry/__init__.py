"""Foundry VTT's dnd5e actors."""
