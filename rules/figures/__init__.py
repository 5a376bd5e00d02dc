"""This package names the figures on a sheet: arcanotech stats, GURPS attributes and the parts of a body."""
