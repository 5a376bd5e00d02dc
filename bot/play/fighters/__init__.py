"""This package finds the characters who fight, stores what befalls them and tells of it."""
