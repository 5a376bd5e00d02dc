"""Fluxons: finding, gripping and channelling the Flux, and Flux Points."""
