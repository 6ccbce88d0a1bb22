"""Write a character as an actor for Foundry's dnd5e, in the shape of its 5.0, which every later 5.x migrates."""
