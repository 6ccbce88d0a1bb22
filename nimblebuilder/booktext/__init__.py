"""The one reader of rules prose: features, spells, items, origins and stat blocks, as books print them."""
