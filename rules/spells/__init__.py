"""This package holds the rules of arcanists and their spells: Reserve, Influx and concentration."""
