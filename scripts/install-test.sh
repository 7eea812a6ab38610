#!/bin/sh
# Install the wheel, the sdist and a git URL, each into its own environment, and run the demo there.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

try() {
    bin="$scratch/$1/env/bin"
    "${PYTHON:-python3}" -m venv --without-pip "$1/env"
    python3 -m pip --python "$bin/python" install --quiet --no-compile "$2"
    PATH="$bin:$PATH" "$project/examples/demo.sh"
    git init -q "$1/repo"
    cd "$1/repo"
    "$bin/planfile" new x --template review
    env -i HOME="$scratch/$1" PATH="$bin:$PATH" planfile init --agent claude
    test -s .claude/skills/planfile-implement/SKILL.md
    test -f "$bin"/../lib/python3*/site-packages/planfile/py.typed
    touch ../works
}

python3 -m build --outdir dist "$project" > build.log 2>&1 || { cat build.log; exit 1; }
try wheel dist/*.whl > wheel.log 2>&1 &
try sdist dist/*.tar.gz > sdist.log 2>&1 &
try git "git+file://$project" > git.log 2>&1 &
wait
for source in wheel sdist git; do
    test -f "$source/works" || { cat "$source.log"; exit 1; }
    echo "works: $source"
done
