"""This package runs the bot, and looks after its data."""
