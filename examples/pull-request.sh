#!/bin/sh
# Print the report on a branch that strayed from its plan, in a scratch repository.
set -eu
. "$(dirname "$0")/scratch.sh"

commit() { git add . && git commit -qm "$1"; }
plan=.temp/add-coupons/plan.md

{
    git switch -qc add-coupons
    planfile new add-coupons --from "$here/add-coupons.md"
    commit "Plan coupons"
    planfile act add-coupons --yes
    planfile apply
    commit "Add coupons"

    echo 'COUPONS = {"WELCOME": 500}' > cart/coupons.py
    awk '1; /cover a coupon/ { print "- cart/coupons.py (new): list the coupons" }' $plan > ../plan
    mv ../plan $plan
    mkdir payments
    printf 'def refund(order):\n    return order.total\n' > payments/refund.py
    echo "COUPONS=on" > settings.env
    planfile verify --yes || true
    planfile "done"
    commit "List the coupons, and refund them"
} > /dev/null 2>&1

planfile verify --base main --until HEAD --format markdown || [ $? = 1 ]
