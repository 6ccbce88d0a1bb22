"""Turn what another tool says a character has into the decisions of a build. `steps` runs the rest."""
