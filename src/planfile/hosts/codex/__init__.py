"""Codex. It changes files with patches, and runs only the hooks that the user has reviewed.

Its own plan mode only tells the model not to edit. The dialog's yes arrives as a prompt, so it
cannot be told from the same words typed. A plan that is sent back cannot be hidden from the user.
"""
