"""This package reads an uploaded battle map, which is a picture or a Universal VTT file."""
