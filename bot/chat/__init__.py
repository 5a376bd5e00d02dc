"""Talking to Discord: turning cards into messages, answering in time, and delivering what is owed."""
