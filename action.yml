name: planfile
description: Check the committed plans, and say whether they have gone stale.
branding:
  icon: check-square
  color: green

inputs:
  fail-on:
    description: What fails the step (stale, review, replan or never).
    default: replan
  strict:
    description: Whether a warning from `planfile check` fails the step.
    default: "false"
  require-plan:
    description: Whether finding no open plan fails the step.
    default: "false"
  working-directory:
    description: A folder of the repository to check.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install planfile
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/planfile"
        "$RUNNER_TEMP/planfile/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check the plans
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        STRICT: ${{ inputs.strict }}
        REQUIRE_PLAN: ${{ inputs.require-plan }}
      run: |
        planfile="$RUNNER_TEMP/planfile/bin/planfile"
        check=(check)
        stale=(stale --fail-on "$FAIL_ON")
        if [ "$STRICT" = true ]; then check+=(--strict); fi
        if [ "$REQUIRE_PLAN" = true ]; then stale+=(--require-plan); fi
        status=0
        "$planfile" "${check[@]}" --format github || status=$?
        "$planfile" "${stale[@]}" --format github || status=$?
        {
          "$planfile" "${check[@]}" --format markdown || true
          echo
          "$planfile" "${stale[@]}" --format markdown || true
        } >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
