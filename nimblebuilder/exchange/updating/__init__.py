"""Bring a character up to date from a fresh export: `facts` are compared, `merge` joins them, `wording` tells of it."""
