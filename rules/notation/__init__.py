"""This package reads and rolls a small, bounded dice notation.

It takes, for example, 3d, 2d+1, 6dx3, 1d20+4, d%, 4d6kh3, (2d6+3)*2 and 2d+8(2) imp.
"""
