# Written by `planfile init --agent codex`. Delete this line to keep your own edits.
policy:
  allow_implicit_invocation: false
