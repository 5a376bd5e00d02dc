"""This package looks after the data directory, and opens the files in it."""
