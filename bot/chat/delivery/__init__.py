"""This package sends what the outbox holds."""
