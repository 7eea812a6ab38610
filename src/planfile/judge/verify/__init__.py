"""Whether the work matches its plan, and passes its validators."""
