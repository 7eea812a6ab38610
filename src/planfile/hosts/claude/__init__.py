"""Claude Code. Other agents run its hooks too, without saying so."""
