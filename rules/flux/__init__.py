"""This package holds the rules for fluxons: finding, gripping and channelling the Flux, and Flux Points."""
