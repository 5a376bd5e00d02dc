"""Bringing older files and exports up to date. The rest of the code knows only today's shapes."""
