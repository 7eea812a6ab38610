name: planfile
description: Show a pull request's work beside its plans, and check the plans that are open.
branding:
  icon: check-square
  color: green

inputs:
  fail-on-findings:
    description: Whether the step fails if the work differs from its plans, or cannot be compared.
    default: "false"
  fail-on:
    description: What fails the step for an open plan (stale, review, replan or never).
    default: replan
  strict:
    description: Whether a warning from `planfile check` fails the step.
    default: "false"
  require-plan:
    description: Whether the step fails if no plan is open, and the branch adds or changes none.
    default: "false"
  base:
    description: The ref to compare the work with. By default, the pull request's target.
    default: ""
  working-directory:
    description: A folder of the repository to check.
    default: .

outputs:
  report:
    description: The report in Markdown, short enough for a comment. Empty if there is no base.
    value: ${{ steps.planfile.outputs.report }}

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
        # Outside the hosted runners' tool cache, this Python does not find its own library.
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/planfile"
        "$RUNNER_TEMP/planfile/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check the plans
      id: planfile
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        FAIL_ON: ${{ inputs.fail-on }}
        STRICT: ${{ inputs.strict }}
        REQUIRE_PLAN: ${{ inputs.require-plan }}
        BASE: ${{ inputs.base }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        if [[ $FAIL_ON_FINDINGS != true && $FAIL_ON_FINDINGS != false ]]; then
          echo "::error title=planfile::fail-on-findings must be true or false."
          exit 2
        fi
        out=$(mktemp -d "$RUNNER_TEMP/planfile.XXXXXX")
        touch "$out"/verify.{md,log}
        # Run a command for its Markdown, and again for its annotations and its status.
        run() {
          "$RUNNER_TEMP/planfile/bin/planfile" "$@" --format markdown > "$out/$1.md" 2> /dev/null || true
          "$RUNNER_TEMP/planfile/bin/planfile" "$@" --format github > "$out/$1.log"
        }

        # A field of the event, or nothing. `-I` keeps the checkout's own modules from being run.
        event() {
          "$RUNNER_TEMP/planfile/bin/python" -I -c 'if True:
            import json, os, sys
            with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
                value = json.load(file)
            for key in sys.argv[1].split("."):
                value = value[key]
            print(value or "")' "$1" 2> /dev/null
        }
        is_default=false is_merge=false
        if [[ $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then is_default=true; fi
        if $is_default && [[ $GITHUB_REF == refs/pull/*/merge ]]; then is_merge=true; fi

        target=${GITHUB_BASE_REF:-$(event pull_request.base.ref || true)}
        if [[ -z $BASE && -n $target ]]; then
          BASE="origin/$target"
          # The target may have moved, or been rewritten, since GitHub made its merge commit.
          if $is_merge; then
            parent=$(git rev-parse -q --verify HEAD^1) || true
            if [[ -n $parent && $parent != $(git rev-parse -q --verify "$BASE") ]]; then BASE=$parent; fi
          fi
        fi
        BASE=${BASE:-$(event merge_group.base_sha || true)}

        # A checkout without the work has no plan that the work could differ from.
        obstacle=
        tip=$(event pull_request.head.sha || event workflow_run.head_sha || true)
        fix="Run on pull_request, or give actions/checkout the ref of the work and fetch-depth: 0."
        if [[ -z $BASE ]]; then
          obstacle="This event has no base. Set the base input."
        elif $is_default && [[ $GITHUB_EVENT_NAME =~ ^(pull_request_target|issue_comment)$ ]]; then
          obstacle="On $GITHUB_EVENT_NAME, the default checkout is not the pull request. $fix"
        elif ! $is_merge && ! git merge-base --is-ancestor "${tip:-HEAD}" HEAD 2> /dev/null; then
          obstacle="The checkout lacks the commit that this run is for. $fix"
        elif git merge-base --is-ancestor HEAD "$BASE" 2> /dev/null; then
          obstacle="The checkout has no commit that the base lacks. $fix"
        fi
        check=(check)
        stale=(stale --fail-on "$FAIL_ON")
        verify=(verify --no-run --base "$BASE" --until HEAD)
        if [[ $STRICT == true ]]; then check+=(--strict); fi
        if [[ $REQUIRE_PLAN == true ]]; then stale+=(--require-plan); fi

        status=0 findings=0 reported=false level=warning
        if [[ -n $obstacle ]]; then
          findings=2
          printf '### planfile: The work was not compared\n\n%s\n' "$obstacle" > "$out/verify.md"
          echo "::error title=planfile::The work was not compared. $obstacle" > "$out/verify.log"
        else
          run "${verify[@]}" || findings=$?
          if ((findings < 2)); then reported=true stale+=(--base "$BASE"); fi
        fi
        run "${check[@]}" || status=$?
        run "${stale[@]}" || status=$?
        if $reported && grep -qx "No open plans found." "$out/stale.md"; then
          # The report says all that there is to say, and that a plan is required if one is.
          for file in "$out"/{check,stale}.{md,log}; do : > "$file"; done
          if ((status)); then run "${verify[@]}" --require-plan || level=error; fi
        fi
        if [[ $FAIL_ON_FINDINGS == true ]]; then level=error status=$((status ? status : findings)); fi

        # GitHub keeps the first ten annotations of each level, for all of an action's steps together.
        sed -n '/^::error /p' "$out/stale.log"
        sed "s/^::error /::$level /" "$out/verify.log"
        sed '/^::error /d' "$out/stale.log"
        cat "$out/check.log"

        # It drops the whole of a summary that is larger than 1 MiB.
        for file in "$out"/{verify,check,stale}.md; do
          if (($(wc -c < "$file") > 450000)); then
            head -c 450000 "$file" | sed '$d'
            printf '\nThe rest is left out. The log has all of it.\n'
          else
            cat "$file"
          fi
          echo
        done >> "$GITHUB_STEP_SUMMARY"

        if [[ -z $BASE ]]; then : > "$out/verify.md"; fi
        end="end-$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
        { echo "report<<$end"; cat "$out/verify.md"; echo "$end"; } >> "$GITHUB_OUTPUT"
        exit "$status"
