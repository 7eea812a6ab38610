"""A `Verification` for a reviewer: as a page of Markdown, and as annotations."""
