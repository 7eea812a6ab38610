"""The shell script for a validator, whose status is the one that a person would give it.

That takes `-e` and `pipefail`, and one thing more. A reader such as `head` kills its writer, whose
result is then unknown. So each writer gets a relay, which reads on when the reader has gone.
"""

import re

from planfile.base.children import find_bash
from planfile.base.system import SHELL
from planfile.judge.verify.pipelines import Pipeline, rewrite_pipelines

# It runs in bash 3.2, and stands on one line so that the shell's messages still say "line 1".
# The relay returns 141, as for SIGPIPE, only if it cut off a writer that seems to have no end.
# However that writer then dies, it has not failed.
_FUNCTIONS = (
    "_planfile_relay() {"
    "  command cat 2>/dev/null && return;"
    "  command head -n 1000000 2>/dev/null | command head -c 10000000 >/dev/null || :;"
    "  if read -r -d '' -n 1; then return 141; fi;"
    "};"
    '_planfile_written() { [ "$2" = 141 ] || return "$1"; };'
    '_planfile_status() { return "$1"; };'
    # `!` does not make a success of a program that is missing, or of an error of grep's.
    '_planfile_not() { case "$1 $2" in 12[67]*|"2 1") return "$1";; esac; };'
    # A missing program ends the script even from within a condition or `$(...)`.
    "trap 'exit 127' USR1;"
    "_planfile_found() {"
    # Under `-e`, bash 3.2 gives status 1 for a path that does not exist.
    '  [ "$1" != 127 ] && command -v "${2:-:}" >/dev/null || kill -USR1 $$; return "$1";'
    "};"
)
_HAS_A_FALLBACK = re.compile(r"\|\||\b(?:else|elif)\b")
_RUNS_A_PROGRAM = re.compile(
    r"(?!(?:if|for|select|while|until|case)\s)(?:(?P<name>[\w./-]+)(?!\S)|[\w./~'\"$])"
)
_IN_BACKGROUND = re.compile(r"\s*&(?!&)")

_READS_A_STATUS = re.compile(r"\$\{?\?|PIPESTATUS|\bset \+\w*e")
# Text in single quotes, and a status that is only printed, be it to stderr, a log or `tee`.
_READS_NONE = re.compile(
    r"'[^'\"]*+'|\b(?:echo|printf) [^;&|>]*+(?:>&\d|>>[^;&|]*+|\| *tee\b[^;&|]*+)?\s*(?=;|$)"
)
_SEARCH = re.compile(r"\s*(?:\S*/)?(?:[ef]?grep|rg)\s")
_NOT_SIMPLE = re.compile(r"!|\[\[|\((?!\()")
_TEST = re.compile(r"\[|\(\(|(?:test|which|type|command -v)\s")
_BRACED = re.compile(r"\{[^{}]*+\}|\([^()]*+\)")
_JUMPS_ON_SUCCESS = re.compile(r"&&[^;]*\b(?:break|continue|exit)\b")
_FAILS_ON_SUCCESS = re.compile(r"\s*&&\s*(?:\{[^{}]*;\s*)?(?:exit [1-9]|false\b)")


def shell_command(command: str) -> list[str]:
    """The command line that runs `command`. Its arguments may follow.

    It raises ValueError where a failure could go unnoticed.
    """
    # A command that looks at a status itself expects to get past a failure.
    stops = not _READS_A_STATUS.search(_READS_NONE.sub("", command))
    errexit = "-e" if stops else "+e"
    needs_programs = stops and not _HAS_A_FALLBACK.search(command)
    script = rewrite_pipelines(command, lambda each: _rewritten(each, errexit, needs_programs))
    if script is None:
        raise ValueError("it has a syntax error, or syntax that needs a script of its own")
    bash = find_bash()
    if bash:
        return [bash, errexit, "-o", "pipefail", "-c", f"{_FUNCTIONS} {script}", "bash"]
    if script != command:
        raise ValueError("only bash can tell whether all of it passes; install bash")
    return [SHELL, errexit, "-c", command, "sh"]


def _rewritten(pipeline: Pipeline, errexit: str, needs_programs: bool) -> str:
    # `! mypy . | grep error` asks grep. With `pipefail`, mypy's failure would read as "no match".
    is_question = pipeline.is_condition or bool(_FAILS_ON_SUCCESS.match(pipeline.rest))
    searches = [number for number, stage in enumerate(pipeline.stages) if _SEARCH.match(stage)]
    first_to_count = max(searches, default=0) if is_question else 0

    *writers, last = pipeline.stages
    may_be_lost = is_question or pipeline.is_substituted
    if needs_programs and may_be_lost and not _IN_BACKGROUND.match(pipeline.rest):
        *writers, last = map(_needing_its_program, pipeline.stages)
    stages = []
    for number, writer in enumerate(writers):
        if number < first_to_count:
            stages.append(f"{{ {{ {writer}; }} || :; }}")
        else:
            stages.append(_with_relay(writer, errexit))
    text = " | ".join([*stages, last])
    if pipeline.negated:
        is_search = int(len(writers) in searches)
        text = f"{{ if {text}; then false; else _planfile_not $? {is_search}; fi; }}"
    if errexit != "-e":
        return text
    if not is_question and _is_overlooked(pipeline):
        return f"{{ {text} || exit; }}"
    if writers or _NOT_SIMPLE.match(text):
        # `-e` passes over a negated command and, in bash 3.2, over all but simple ones.
        return f"{{ {text}; _planfile_status $?; }}"
    return text


def _needing_its_program(stage: str) -> str:
    program = _RUNS_A_PROGRAM.match(stage)
    return f"{{ {stage} || _planfile_found $? {program['name'] or ''}; }}" if program else stage


def _is_overlooked(pipeline: Pipeline) -> bool:
    """Whether it is the `a` of `a && b; c`, whose failure `-e` passes over, and is no mere test."""
    rest = pipeline.rest.lstrip()
    chain, has_more, _ = _BRACED.sub("", rest).partition(";")
    if not rest.startswith("&&") or not has_more or "||" in chain:
        return False
    if _JUMPS_ON_SUCCESS.match(rest):  # As in a loop that tries again.
        return False
    last = pipeline.stages[-1]
    return not (_TEST.match(last) or _SEARCH.match(last))


def _with_relay(writer: str, errexit: str) -> str:
    status = '_planfile_written "${PIPESTATUS[@]}"'
    if errexit == "-e":  # It holds within the writer, but must not end the stage before `status`.
        return f"{{ set +e; {{ set -e; {writer}; }} | _planfile_relay; {status}; }}"
    return f"{{ {writer} | _planfile_relay; {status}; }}"
