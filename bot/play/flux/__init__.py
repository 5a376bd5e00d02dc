"""Finding, gripping and channelling the Flux."""
