"""A fight's cards: turns, defences, conditions and menus."""
