"""This package plays finding, gripping and channelling the Flux."""
