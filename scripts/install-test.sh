#!/bin/sh
# Install the wheel, the sdist and a git URL, each into its own environment, and run the demo there.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m build --outdir dist "$project" > build.log 2>&1 || { cat build.log; exit 1; }
number=0
for source in dist/*.whl dist/*.tar.gz "git+file://$project"; do
    number=$((number + 1))
    bin="$scratch/env$number/bin"
    "${PYTHON:-python3}" -m venv "env$number"
    "$bin/pip" install --quiet "$source" > log 2>&1 || { cat log; exit 1; }
    PATH="$bin:$PATH" "$project/examples/demo.sh" > log 2>&1 || { cat log; exit 1; }
    git init -q "repo$number"
    (
        cd "repo$number"
        "$bin/planfile" new x --template review
        env -i HOME="$scratch" PATH="$bin:$PATH" planfile init --agent claude
        test -s .claude/skills/planfile-implement/SKILL.md
        test -f "$bin"/../lib/python3*/site-packages/planfile/py.typed
    ) > log 2>&1 || { cat log; exit 1; }
    echo "works: $(basename "$source")"
done
