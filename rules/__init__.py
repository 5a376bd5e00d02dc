"""This package holds the rules of both Flux systems, as pure functions over frozen models.

Dice and game time are passed in as arguments.
"""
