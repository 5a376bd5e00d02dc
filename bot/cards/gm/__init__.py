"""A GM's inbox, party and sites, and reminders."""
