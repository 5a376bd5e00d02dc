"""This package keeps one SQLite file for each guild, with its things, its journal and the messages that it owes."""
