"""How fast the bot is, under simcord and as a real process. See docs/performance.md."""
