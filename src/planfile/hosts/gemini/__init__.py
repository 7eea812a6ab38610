"""Gemini CLI.

A hook cannot see whether its own plan mode is on. So planning counts from the last prompt, and the
model is asked to list its files only if it turned the mode on itself, or by sending its plan back.

When it compresses a conversation by itself, only a window's transcript says so, and the hook sees
that one request later. A headless run leaves no such note, so its agent is not briefed.
"""
