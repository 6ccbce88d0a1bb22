"""All that play could come to for one character, worked out beforehand for a page whose script only counts and rolls.

A `View` holds every number with nothing switched on. A switch, a higher slot or a later point of the turn is a patch
on it, found by asking the engine.
"""
