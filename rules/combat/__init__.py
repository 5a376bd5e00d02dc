"""Fights in both systems: attacks, damage, conditions and going out."""
