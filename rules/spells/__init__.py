"""Arcanists and their spells: Reserve, Influx and concentration."""
