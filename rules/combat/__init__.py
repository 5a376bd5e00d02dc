"""This package holds the rules of a fight in both systems: attacks, damage, conditions and going out."""
