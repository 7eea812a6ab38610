"""A validator fails when a person would say that it failed."""

import shutil
import sys

import pytest

import planfile
from planfile.judge.verify.pipelines import rewrite_pipelines
from planfile.judge.verify.validators import run_validator

FAILING = r"""
    false 2>&1 | tail -5
    false &>/dev/null
    false |& cat
    false | head
    true | false | cat
    PYTHON -c 'print("x\n" * 200000); exit(1)' | head -1
    (echo FAILED; sleep 0.2; echo more; exit 1) | head -1
    (echo ok; exit 1) | grep -q ok
    sh -c 'kill -9 $$' | cat
    sh -c 'kill -PIPE $$'
    yes | false
    yes | head -1 && false
    yes | head -1; false
    ! yes | grep -q y
    ! seq 200000 | grep -q 1
    ! (echo error; exit 1) | grep error
    ! { (echo error; exit 1) | grep error; }
    if (echo error; exit 1) | grep -q error; then exit 1; fi
    (echo error; exit 1) | grep -q error && exit 1 || true
    ! grep a words | wc -l
    grep z words | wc -l
    false; true
    false | cat; true
    (false); true
    [[ a == b ]]; true
    false; echo "exit $?"
    false && true; true
    ! grep a words; ! grep z words
    for word in z a; do grep $word words; done
    for word in z a; do grep $word words; done | cat
    false; status=$?; true; exit $status
    false | cat; test $? = 0
    x="$(false | cat)"; true
    case a in a|b) false | cat;; esac
    false && echo ok; rm -f tmp || true
    false; echo "exit $?" >&2
    false; echo "exit $?" | tee log
    false; grep -E 'a$?' words
    ! no-such-tool --check
    ! no-such-tool . | grep error
    test -z "$(no-such-tool -l .)"
    ! grep -q a no-such-file
    [[ -z $(no-such-tool) ]]
    test -z "$(./no-such-script | sort)"
    for name in $(no-such-tool); do true; done
    if no-such-tool; then false; fi
    ! ./no-such-script
    ! grep a words; case a in a) true;; esac
    case a in b) true;; (a|"c)") ! grep a words; true;; esac
    f() { false && true; true; }; f
    function f { ! grep a words; true; }; f
    names=(a "b c" $(no-such-tool)); true
    ! grep "${x:-"a"}" words; true
    true |
"""
PASSING = r"""
    yes | head -1
    yes | cat | head -3 | grep -q y && test -f words
    seq 200000 | grep -q 1
    seq 200000 | sed 1q
    cat /dev/zero | head -c 1
    while :; do echo 0123456789012345678901234567890123456789; done | head -1
    PYTHON -c 'print("x\n" * 200000)' | head -1
    PYTHON -c 'while True: print("x" * 99)' | head -1
    yes | head -1; test $? = 0
    x="$(yes | head -1)"; test "$x" = y
    ! grep z words
    ! grep z words | wc -l
    ! grep a words | grep -v a
    ! yes | head -1 | grep -q n
    test "$(grep z words | wc -l)" -eq 0
    false | cat || true
    false || true; true
    false && { true; true; } || true; true
    ! ls no-such-file
    no-such-tool || true
    grep z words; test $? = 1
    set +e; false; true
    set +o pipefail; false | cat
    false | true; test "${PIPESTATUS[*]}" = "1 0"
    [ -f missing ] && false; true
    for word in z a; do cmp words <(echo $word) && break; sleep 0; done
    cd . && x=1; test $x = 1
    if false && true; then false; elif false | cat; then false; fi
    if { false && true; }; then false; fi; true
    cat words | while read -r word; do test $word = a; done
    sh -c 'echo a >&2' |& grep -q a
    test "$(echo 'a | b' "c | d" e\|f ${x:-g|h} $((1|2)) | cat)" = 'a | b c | d e|f g|h 3'
    [[ a =~ b|a ]] && diff <(cat words | cat) words # a | b
    echo a >| copy; cat <<< a | cmp - copy
    for ((n = 0; n < 2; n++)); do echo $n | cat; done
    f() { yes | head -1; }; f
    case $(cat words) in b) false;; a) yes | head -1; esac
    names=(a 'b)' "c d"); yes | head -1; test ${#names[@]} = 3
    test "$(< words)" = a
    pid=$(sleep 200 >/dev/null 2>&1 & echo $!); kill $pid
    test "$(for word in a b; do echo $word; done | head -1)" = a
    if command -v no-such-tool; then false; fi
    test "$(echo a; echo b)" != "${x:-${y:-"}"}}"
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def run(command, folder):
    (folder / "words").write_text("a\n")
    validator = planfile.Validator(name="t", command=command.replace("PYTHON", sys.executable))
    result = run_validator(validator, {}, str(folder), 120)
    assert not result.timed_out
    return result


@pytest.mark.parametrize("command", lines(FAILING))
def test_it_fails(command, tmp_path):
    result = run(command, tmp_path)
    assert result.exit_code
    assert ("syntax error" in result.output) == command.endswith("|")


@pytest.mark.parametrize("command", lines(PASSING))
def test_it_passes(command, tmp_path):
    result = run(command, tmp_path)
    assert result.exit_code == 0, result.output


def test_a_writers_own_status_is_reported(tmp_path):
    assert run("(seq 200000; exit 7) | head -1", tmp_path).exit_code == 7


def test_a_script_that_it_calls_keeps_its_own_rules(tmp_path):
    assert run("bash -c 'false | cat; false; true'", tmp_path).exit_code == 0


def test_bash_need_not_be_on_the_path(tmp_path, monkeypatch):
    if not shutil.which("/bin/bash"):
        pytest.skip("there is no /bin/bash")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert run("[[ a == a ]]", tmp_path).exit_code == 0


@pytest.mark.parametrize(
    ("command", "status"), [("cd . && true", 0), ("false; true", 1), ("false | cat", 126)]
)
def test_without_bash_nothing_passes_that_it_cannot_vouch_for(
    tmp_path, monkeypatch, command, status
):
    monkeypatch.setattr("planfile.base.children.which", lambda name: None)
    assert run(command, tmp_path).exit_code == status


def test_only_pipes_part_the_stages():
    def mark(pipeline):
        return "«" + "¦".join(pipeline.stages) + "»"

    text = """a '|' || b "$(c|d)"|(e|f) 2>&1|g"""
    assert rewrite_pipelines(text, mark) == """«a '|' »|| «b "$(«c¦d»)"¦(«e¦f») 2>&1¦g»"""
