"""/cast, /spell and the codex."""
