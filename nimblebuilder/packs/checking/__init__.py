"""Finding what is wrong in a pack, beyond what its JSON Schema can see."""
