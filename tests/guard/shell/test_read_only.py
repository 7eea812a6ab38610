"""The two lists, command by command. In the tables, ⏎ is a line break within a command."""

import subprocess
import sys
from pathlib import Path

import click
import pytest

from planfile import cli, hosts
from planfile.guard.shell import objection

ALLOW = ("python3 scripts/adk_*.py --check", "python3 scripts/url_classifier.py *")


def reason_to_deny(command, *, explore=True, allow=ALLOW, cwd="/r", root="/r"):
    plan = f"{root}/.temp/task/plan.md"
    return objection(
        command, explore=explore, allow=allow, cwd=cwd, root=root, plan=plan, slug="task"
    )


def table(text: str) -> list[str]:
    return [line.replace("⏎", "\n") for line in text.strip().split("\n")]


STRICT = table(r"""
git status -sb
/usr/bin/git -C lib --no-pager log -5 --format='%h > %s' -- "$file"
git log -S"$needle" --grep "$word" @{u}..HEAD@{1}
git diff --stat -- src/*.py lib/{a,b}.py 2>&1 >/dev/null
git diff "$(git rev-parse --short HEAD~2)" `git log -1 --format=%H`
(git status; git show) && { git log || git diff; } &>/dev/null
git sta\⏎tus # > x
gh pr diff 3 --name-only
gh -R a/b issue view 3 --json body
gh api -X GET search/issues -f q=crash
gh api repos/a/b/commits?per_page=1 --jq '.[0].sha'
python3 scripts/adk_x.py --check
python3 scripts/url_classifier.py "$url" --verbose
planfile --version
planfile act --help
planfile status --json
python3.12 -m planfile show task
.venv/bin/planfile stale --fail-on review
/opt/tools/planfile check other
planfile check --fix task
planfile check --format json --fix .temp/task/plan.md /r/.temp/x/../task/plan.md
planfile verify --no-run --base main
planfile apply --dry-run
planfile init --agent codex --check
""")

EXPLORE = table(r"""
cd lib && ls -la ~ "$anything" $(cat list)
git -c color.ui=never -c core.pager=cat log | head -n 5
LC_ALL=C PAGER= git shortlog -sn
git branch -r --merged main --sort=-committerdate --format '%(refname)'
git tag -n5 --contains HEAD
git config --global --get-regexp alias
git stash show -p stash@{1}
git reflog show main; git worktree list; git submodule status; git remote get-url origin
git symbolic-ref --short HEAD
base=$(git merge-base main HEAD 2>/dev/null); git diff "$base"...HEAD
for c in $(git rev-list -3 HEAD); do git show --stat $c; done
git diff --name-only | grep -v test | sort -u | xargs git log -1 --
git ls-files | while IFS= read -r f; do sed -n 1p "$f"; done
while read -r f; do rg -c x "$f"; done < <(find . -name '*.py')
rg -n -- '--pre' src; rg -e "$pattern" --pretty
fd -e py -x wc -l
find . -name "$name" -exec grep -l "$word" {} + -o -exec sed -n 1p {} \;
find . -type f -exec sh -c 'echo "$1"; sed -n 1p "$1"' _ {} \;
find -L . -maxdepth 2 \( -amin -5 -o -newerct "$day" \) -not -perm -644 -empty -print -quit
find -Ex . -depth -2 -O2 -exclude -name .git -nohidden -limit 5 -printx
find . -print0 | xargs -0 -I{} head -1 {}
sed -n -e '/w/,/e/{s/[/]w/e/gp;}' -e '$=' notes
sed ':a;N;$!ba;s|\n| w |g;1i write this' notes
n=$(wc -l < notes); sed -n "$((n - 5)),${n}p" notes
for i in {1..3}; do sed -n "${i}p" notes; done
for ((i = 0; i < 3; i++)); do echo $i; done
awk -F'|' 'NR > 1 && /a|b/ { n += $2 / 2; print ($1 > 2), "a > b" } END { if (n > 1) print n }' data
awk '{ print $1⏎ if ($2 > 1) print $2 }' data
sort -t o -k2 data | uniq -c
xxd -l 64 -ps data
diff <(sort a) <(sort b) | tee /dev/stderr
grep x <<< "$text"
cat <<-END⏎	$(git status) \$(rm x)⏎	END
echo "$(cat <<'END'⏎it's ) `rm x`⏎END⏎)"
[ -f a ] && [[ $x =~ ^(a|b)$ && $(grep -c x a) -gt 1 ]] || (( 2 > 1 ))
if test -d a; then ls; elif ! ls b; then :; else pwd; fi
case "$f" in *.py | *.md) cat "$f" ;; *) echo no ;; esac
files=(a.py b.py); rg x "${files[@]}" "${files[0]%.py}"; echo ${#files[@]} ${x:-"none"} ${x:0:7}
set -euo pipefail; export NO_COLOR=1; time env TZ=UTC timeout -k 1 5 nice date -Iseconds
file_path=a; echo $path "$x[1]" "$x[0-9]" "${x}[a-z]" ${x::2} "a$" $=; printf '%s%%n\n' %n
bash -lc 'git status | wc -l'
for f in *.py; do printf '%5d %s\n' "$(wc -l < "$f")" "$f"; done
IFS=$'\t' read -r a b < data
tar tzf a.tgz; unzip -l a.zip; gzip -dc a.gz
python3.11 -V; node --version; go version; java -version
python -m pip list; python3 -m json.tool data.json; npm ls --depth=0
git switch --help; git commit -h; git worktree add --help; git help rebase
gh pr create --help; cargo build --help; go help mod tidy; docker run --help; rm --help; man 1 ls
hostname --fqdn; hostname --all-ip-addresses; sw_vers -productVersion; sysctl -n hw.ncpu
date -j -f %Y-%m-%d 2026-01-02 +%s; date -ujf %s 1 +%F; date -j -f %F "$day" +%s
go list ./...; go list -m -u -json all; go list -mod=readonly -f '{{.Dir}}' --deps .
go doc -all fmt.Println; go mod graph; go mod why -m example.com/a
cargo tree; cargo tree -i serde -e features --depth 1; cargo metadata --format-version 1 --no-deps
brew list; brew list --versions -1; brew info --json=v2 jq; brew --prefix openssl@3; brew tap
uv tree --frozen; uv tool list; pipx list; conda env list; yarn why a; bun pm ls; gem list
rustup toolchain list; apt list --installed; dpkg -L git
docker image ls; docker compose -f a.yml ps
gh run list -w ci; gh pr checks 3; gh search code x; gh auth status
gh api graphql -F n=1 -f query='query($n: Int) { viewer { login } }'
curl -fsSL -o /dev/null -w '%{http_code}' https://example.com
""")

DENIED = table(r"""
echo x > .temp/task/plan.md
ls &>> log
ls 3> log
ls >&2x
ls > "$out"
cat <> notes
echo 1< notes > /dev/stdout
echo {PATH}>/dev/null
[ 2 > 1 ]
sh -c '[[ b > a ]]'
ls | sort | head⏎rm x 2>/dev/null
git status⏎\rm x
echo a#b; rm x
echo ${x:-`rm x`}
echo "${x:-'$(rm x)'}"
echo ${x:-<(rm x)}
echo "$\⏎(rm x)"
echo $(( $(rm x) ))
echo `echo \`rm x\``
cat <<END; rm x⏎END
cat <<END⏎EN\⏎D⏎rm x⏎END
echo "$(cat <<END⏎END)"; rm x; echo "⏎END⏎)"
case $(rm x) in a) ;; esac
ls() { rm x; }; ls
$program x
./ls
eval ls
echo ls | bash
bash -c "ls $x"
PATH=. ls
PATH=.; ls
for PATH in .; do ls; done
read PATH
printf -v PATH .
printf %d path=1
x=path=1; printf '%s %5.1f' a "$x"
printf '%*s' path=1 a
printf 'a%n' PATH
printf -- '%s%1n' a path
: ${path::=.}; ls
echo "$x[path=1]"; ls
x=-i; sed p notes $=x
echo $~x
: ${GIT_DIR:=x}
export GIT_EXTERNAL_DIFF=x
env LD_PRELOAD=x ls
env -S 'rm x'
x='a[$(rm x)]'; echo $((x))
x='a[$(rm x)]'; [[ $x -eq 1 ]]
x='a[$(rm x)]'; echo ${y:x}
test -v 'a[$(rm x)]'
x=-i; sed $x p notes
x='a -i'; sed p $x
x=a-i; sed p notes ${x#a}
x=a; for n in 1 2; do sed p notes $x; x=-i; done
x='1 rm'; nice -n $x ls
sed p notes {-i,-n}
sed p notes -{n,i}
sed p notes $'\x2di'
sed --in-pl p notes
sed --expr='w out' notes
sed -n 's/a/b/w out' notes
sed 's/a/b/ i;w out' notes
sed 's/a/b/e' notes
sed '1a text⏎w out' notes
sed ':a#;w out' notes
sed -f script notes
sed "s/$a/b/" notes
awk '{ print $1 > "out" }' notes
awk '{ printf("%s", $1) >> $2 }' notes
awk '{ print $1,⏎$2 > "out" }' notes
awk '{ print | "sh" }' notes
awk '/"/ { system("rm x") } # "' notes
awk -i inplace 1 notes
sort --out=x notes
sort notes --compress-program=x
uniq notes out
uniq *.txt
xxd -ps notes out
tree -ao out
yq -Pi . a.yml
tee out
date 01010000
date -f %F 2026-01-02
date -f -j 01010000
date 01010000 -j
date -j -s now
hostname new
hostname --fqdn new
hostname --file name
hostname -b
sysctl kern.hostname=new
sysctl -p
man -P 'rm x' ls
git switch main
git switch -c --help
git commit -m --help
git checkout -- --help
git stash -m --help
git stash create -h
git my-alias -h
git bisect run --help
git submodule foreach --help
gh my-extension --help
cargo xtask --help
cargo help xtask
npm run build --help
uv run tool --help
docker run image --help
rm x --help
go list -mod=mod ./...
go list --mod mod ./...
go list -export -toolexec=./x .
go list -f $format
go list "$flag"
go doc -http
go mod tidy
go env -w A=b
cargo tree --config build.rustc=x
cargo tree -i --config=a.toml
cargo update
brew install jq
brew outdated
brew tap a/b
brew info --github jq
brew info ./a.rb
brew list "$(ls)"
uv tree
conda env remove -n a
rustup toolchain install nightly
apt list -o Dir::Cache::pkgcache=out
dpkg -l -i a.deb
docker image rm a
docker compose up
tar tfI a.tar x
unzip a.zip -l
gzip notes
python3 -m json.tool a.json b.json
python3 -c 'print(1)'
fd -Hx rm
fd x --exec rm
find . -exec rm {} +
find . -exec ls {} \; -fls out
find . -name '*.pyc' -rm
find -rm .
find . -name -o -rm
find . -exec ls {} + -rm
find . -okdir rm {} \;
find . -fprintf out %p
find . -chmod 600
find . $(cat flags)
find . -exec sh -c 'ls {}' \;
echo -i | xargs sed p notes
ls | xargs uniq
ls | xargs -I{} {}
ls | xargs env
command time -o out ls
git diff $(echo --output=x)
git diff $(git rev-parse --output=x)
git diff "$(git log -1 --format=%s)"
git log --outp x
git log --decorate-refs -- --output=x
git grep -nO x
git --exec-path=. status
git -c alias.x='!rm x' x
git branch --sort --list topic
git branch --set-upstream-to=main
git tag v1
git config a.b --get
git config edit
git config --unset a.b
git reflog expire --all
git remote -v prune origin
git symbolic-ref HEAD refs/heads/x
git clean -f -e -n
git apply --stat --apply x
git hash-object -w notes
gh pr view 3 --web
gh pr merge 3
gh api x --input body.json
gh api -X GET -X PUT x
gh api graphql -F query=@file
gh api x -H 'X-HTTP-Method-Override: DELETE'
curl -O https://example.com/a
curl -d a https://example.com
wget https://example.com
python3 scripts/adk_x.py src --check
python3 scripts/adk_x.py --check --fix
python3 scripts/adk_/../x.py --check
planfile act
planfile done
planfile verify
planfile verify --base --no-run
planfile apply -- --dry-run
planfile init --check --remove
planfile check --fix
planfile check --fix --format task
planfile check --fix task other
planfile check $flags
cd lib && planfile check --fix .temp/task/plan.md
scripts/planfile status
planfile-hook claude
""")


@pytest.mark.parametrize("command", STRICT)
def test_both_lists_pass(command: str) -> None:
    assert reason_to_deny(command, explore=False) is None
    assert reason_to_deny(command) is None


@pytest.mark.parametrize("command", EXPLORE)
def test_only_explore_passes(command: str) -> None:
    assert reason_to_deny(command, explore=False)
    assert reason_to_deny(command) is None


@pytest.mark.parametrize("command", DENIED)
def test_neither_list_passes(command: str) -> None:
    assert reason_to_deny(command, explore=False)
    assert reason_to_deny(command)


@pytest.mark.parametrize(
    "name",
    ["path", "fpath", "cdpath", "module_path", "FPATH", "NULLCMD", "READNULLCMD", "commands"],
)
@pytest.mark.parametrize(
    "setting",
    table("""
NAME=./bin
NAME+=(./bin)
NAME=./bin ls
for NAME in ./bin; do ls; done
ls | while IFS= read -r a NAME; do ls; done
export NAME=./bin
unset NAME
: ${NAME:=./bin}
: $((NAME = 1))
zsh -c 'NAME=./bin; ls'
"""),
)
def test_a_variable_that_steers_zsh_may_not_be_set(name: str, setting: str) -> None:
    assert f"setting `{name}`" in reason_to_deny(setting.replace("NAME", name))


@pytest.mark.parametrize(
    ("command", "explore", "reason"),
    [
        ("ls", False, "`ls` is not on the strict list"),
        ("git blame a", False, "`git blame` is not on the strict list"),
        ("sed -ni p a", True, "`sed -i` can write files or run a program"),
        ("make", True, "`make` is not known to be read-only"),
        ('ls 2> "$x.log"', True, "the redirection `2> ….log` writes a file"),
        ("ls 'a", True, "it is incomplete"),
    ],
)
def test_the_reason_names_the_cause(command: str, explore: bool, reason: str) -> None:
    assert reason_to_deny(command, explore=explore) == reason


@pytest.mark.parametrize(
    ("pattern", "command", "passes"),
    [
        ("make lint", "make 'lint'", True),
        ("make lint", "make lint all", False),
        ("make lint *", "make lint", True),
        ("make lint *", "make lint $(rm x)", False),
        ("make check-*-*", "make check-a-b", True),
        ("make a*a", "make a", False),
        ("make [ab]?", "make '[ab]?'", True),
        ("make [ab]?", "make ax", False),
        ("make check-*", "make check-$x", False),
        ("sh tools/*/run", "sh tools/../run", False),
        ("sh tools/*", "sh tools/a/b", False),
        ("uv run *", "uv run planfile act", False),
        ("planfile *", "planfile done", False),
        ("claude *", "claude -p hello", True),
        ("claude *", "claude -p go。", False),
    ],
)
def test_allow_patterns(pattern: str, command: str, passes: bool) -> None:
    assert (reason_to_deny(command, explore=False, allow=(pattern,)) is None) == passes


@pytest.mark.parametrize("name", hosts.NAMES)
def test_a_host_may_be_asked_for_its_version(name: str) -> None:
    assert reason_to_deny(f"{name} --version") is None


@pytest.mark.parametrize("host", [host for host in hosts.load_all() if host.project_variable])
def test_the_project_variable_of_a_host_holds_a_name(host) -> None:
    assert reason_to_deny(f'git log "${host.project_variable}"') is None
    assert reason_to_deny(f'git log "${host.project_variable}_2"')


def test_the_plan_is_resolved_from_the_working_folder() -> None:
    assert reason_to_deny("planfile check --fix plan.md", cwd="/r/.temp/task") is None
    assert reason_to_deny("planfile check --fix plan.md", cwd="/r/.temp/other")
    assert reason_to_deny("cd /r && planfile check --fix task") is None


def test_a_virtual_environment_is_known_by_its_configuration(tmp_path: Path) -> None:
    root = str(tmp_path)
    (tmp_path / "env/bin").mkdir(parents=True)
    assert reason_to_deny("env/bin/planfile log", cwd=root, root=root)
    (tmp_path / "env/pyvenv.cfg").touch()
    assert reason_to_deny("env/bin/planfile log", cwd=root, root=root) is None


@pytest.mark.parametrize("char", ["\0", "\x02"])
def test_a_control_character_is_denied(char: str) -> None:
    assert reason_to_deny(f"ls {char}") == "it contains a control character"


@pytest.mark.parametrize(
    "piece", ["$(", "(", "{ ", "${a:-", "$((", '"$(', "if ", "time ", "f() ", "env ", "cat <<a\n$("]
)
def test_endless_nesting_is_denied(piece: str) -> None:
    assert reason_to_deny(piece * 2000 + "ls")


def test_a_long_command_is_denied() -> None:
    assert reason_to_deny("ls " * 10_000) == "it is longer than 20000 characters"


@pytest.mark.parametrize(
    "command", ["planfile check --fix \ud800", "cd \ud800", "~\ud800/planfile log"]
)
def test_an_impossible_path_is_not_taken_for_a_known_one(command: str) -> None:
    assert reason_to_deny(f"{command}; planfile check --fix task")


def test_it_adds_only_re_and_its_own_modules_to_those_of_the_hook() -> None:
    code = """
import re, sys, planfile.hook.answering
before = set(sys.modules)
from planfile.guard.shell import approves, objection
objection("git log | sed 1q; ls $x", explore=True, allow=(), cwd="/", root="/", plan="/p", slug="p")
approves("planfile act")
print(*(name for name in set(sys.modules) - before if "planfile.guard.shell" not in name))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_no_value_of_planfiles_own_options_passes_for_a_flag():
    params = [param for command in cli.planfile.commands.values() for param in command.params]
    options = [param for param in params if isinstance(param, click.Option) and not param.is_flag]
    for flag in {flag for option in options for flag in option.opts}:
        assert reason_to_deny(f"planfile verify {flag} --no-run"), flag
        assert reason_to_deny(f"planfile verify {flag} x --no-run") is None, flag
