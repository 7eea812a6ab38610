"""The active task: its transitions, its approval, its undo data and its log."""
