"""This package sends what the outbox holds, and attaches the picture of any card that has one."""
