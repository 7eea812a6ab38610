"""GitHub Copilot CLI.

It also runs a project's hooks for Claude Code. They get Claude's names for events, fields and
tools, but Copilot's own arguments, and must answer as Copilot's own hooks do. It does not run the
hooks in the user's settings for Claude Code. None of those for Claude Code tells of a compaction.
"""
