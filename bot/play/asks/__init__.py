"""This package carries out /gm ask: a call for a roll, and each character's answer to it."""
