"""Whether a person's reply to a plan approves it. On the hook's path.

A reply is read from left to right as a series of known phrases. It approves only if those phrases
cover all of it, so a word that is missing from the tables costs a second question at worst.
"""

from planfile.task.replies.reading import read_reply

__all__ = ["read_reply"]
