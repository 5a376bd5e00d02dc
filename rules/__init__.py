"""The rules of both Flux systems: pure functions over frozen models. Dice and game time are arguments."""
