"""What has changed since a baseline: in the history, the work tree and the files of a plan."""
