"""This package talks to Discord: it turns cards into messages, answers in time, and delivers what is owed."""
