"""How fast the bot is, measured under simcord. See docs/performance.md."""
