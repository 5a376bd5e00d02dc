"""This package declares /cast, /turn, /spell and the GM's commands for the codex."""
