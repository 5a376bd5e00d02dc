"""This package draws battle maps. It imports Pillow and numpy, so only `jobs/easel.py` uses it, on a thread."""
