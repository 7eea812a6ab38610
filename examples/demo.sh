#!/bin/sh
# One task from plan to done, with the real commands, in a scratch repository.
set -eu
. "$(dirname "$0")/scratch.sh"

say() { printf '\n# %s\n' "$1"; }
run() { printf '$ %s\n' "$*"; "$@"; }
# expect STATUS LINES COMMAND...: show the last lines of a command that must end with this status.
expect() {
    wanted=$1 lines=$2 status=0
    shift 2
    printf '$ %s\n' "$*"
    "$@" > "$scratch/output" || status=$?
    [ "$(wc -l < "$scratch/output")" -le "$lines" ] || echo ...
    tail -n "$lines" "$scratch/output"
    [ "$status" = "$wanted" ]
}

say "Enter plan mode. The template is not a plan yet, and check says why."
run planfile plan add-coupons
expect 1 6 planfile check

say "The agent writes the plan. Even if it drops the header, the stamp is not lost."
run cp "$here/add-coupons.md" .temp/add-coupons/plan.md
run planfile check --fix
run planfile stale

say "Meanwhile the code changes: the file to change is moved, and edited."
git mv cart/total.py cart/pricing.py
sed -i.bak 's/cart\.total/cart.pricing/' tests/test_cart.py && rm tests/test_cart.py.bak
sed -i.bak 's/The price of a cart/What a cart costs/' cart/pricing.py && rm cart/pricing.py.bak
git commit -qam "Move the total to pricing"
expect 1 20 planfile stale

say "A stale plan is not approved, so rebase it onto the current code."
expect 1 2 planfile act --yes
run planfile rebase

say "Approve it, apply its blocks, and compare the work with the plan."
expect 0 1 planfile act --yes
run planfile apply
run planfile verify
run planfile "done"
run planfile log
