"""This package manages a server's campaigns, their languages, and their exports and imports."""
