"""This package draws a GM's inbox, the party, sites and reminders."""
