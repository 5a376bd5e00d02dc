"""This package draws a fight's cards: turns, defences, conditions and menus."""
