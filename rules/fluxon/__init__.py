"""Fluxons: the GURPS-based system of Flux Points, holds, manifestations and wards."""
