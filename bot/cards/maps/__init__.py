"""This package draws a fight's map, as the data for its picture and in words."""
