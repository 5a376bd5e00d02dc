"""Arcanists: the arcanotech system of Reserve, Influx and concentration."""
