"""Encounters, one to a channel, and all that is done in them."""
