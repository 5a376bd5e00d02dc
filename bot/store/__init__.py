"""One SQLite file per guild: its things, its journal and the messages it owes."""
