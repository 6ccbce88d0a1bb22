"""What the forms and the gallery of effects offer, and how their answers become entries and are read back."""
