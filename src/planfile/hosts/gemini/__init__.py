"""Gemini CLI.

A hook cannot see whether its own plan mode is on. So planning counts from the last prompt, and the
model is asked to list its files only if it turned the mode on itself, or by sending its plan back.
"""
