#!/bin/sh
# An agent skips a step and says "Done." Print the plan's criteria and what planfile tells the person.
# This plays Claude Code's part, in a scratch repository: no agent runs, and nothing is installed.
set -eu
. "$(dirname "$0")/scratch.sh"
mkdir "$scratch/home"

# send EVENT MODE FIELDS: give the hook one event. Its answer is kept in $scratch/answer.
send() {
    printf '{"session_id": "demo", "hook_event_name": "%s", "permission_mode": "%s", %s}' "$@" |
        env -i PATH="$PATH" HOME="$scratch/home" GIT_CONFIG_NOSYSTEM=1 planfile-hook claude > "$scratch/answer"
}
# write FILE: the agent's file tool writes its input there.
write() {
    send PreToolUse acceptEdits "\"tool_name\": \"Write\", \"tool_input\": {\"file_path\": \"$1\"}"
    cat > "$1"
}
# stop AGAIN: the agent ends its turn.
stop() {
    send Stop acceptEdits "\"last_assistant_message\": \"Done.\", \"stop_hook_active\": $1"
    echo "agent: Done."
    python3 -c 'import json, sys; print(json.load(sys.stdin)["systemMessage"])' < "$scratch/answer"
}

cat > "$scratch/plan.md" <<'END'
# Add coupons

## Files to modify
- `cart/total.py`
- `tests/test_cart.py`

## Done when
- Step 1: `total` in `cart/total.py` changes
- Step 2: `cart/total.py` has `raise ExpiredCoupon`
- Step 3: `tests/test_cart.py` has `def test_coupon`
END
plan=$(python3 -c 'import json, sys; print(json.dumps({"plan": sys.stdin.read()}))' < "$scratch/plan.md")

# The person asks for a change in plan mode, and approves the plan.
send UserPromptSubmit plan '"prompt": "Add coupons, and refuse expired ones."'
send PreToolUse plan "\"tool_name\": \"ExitPlanMode\", \"tool_input\": $plan"
send PostToolUse acceptEdits "\"tool_name\": \"ExitPlanMode\", \"tool_response\": $plan"
sed -n '/Done when/,$p' "$scratch/plan.md"
echo

# The agent changes both files, but leaves out step 2.
write cart/total.py <<'END'
def total(prices, coupon=None):
    """The price of a cart, in cents."""

    discount = coupon["cents"] if coupon else 0
    return max(sum(prices) - discount, 0)
END
write tests/test_cart.py <<END
$(cat tests/test_cart.py)

    def test_coupon(self):
        self.assertEqual(total([300], {"cents": 100}), 200)
END

stop false
stop true
