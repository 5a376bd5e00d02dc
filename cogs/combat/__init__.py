"""This package declares /combat and /attack."""
