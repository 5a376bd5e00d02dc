"""This package runs encounters, of which a channel has at most one, and all that is done in them."""
