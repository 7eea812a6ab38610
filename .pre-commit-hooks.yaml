- id: planfile-check
  name: planfile check
  description: Validate the plans that are being committed.
  entry: planfile check
  language: python
  files: ^\.temp/[^/]+/plan\.md$
  require_serial: true

- id: planfile-stale
  name: planfile stale
  description: Fail if an open plan no longer fits the code.
  entry: planfile stale
  args: [--fail-on, replan]
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
