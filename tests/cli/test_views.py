"""The person and the agent are both shown actions, phases and manual checks."""

import planfile
from planfile.hook import to_agent

PARTS = {
    "changes": (
        "### Phase 1: model\n- src/new.py: new file\n- src/app.py -> src/main.py\n"
        "### Tidy up\n- src/util.py [delete]: unused"
    ),
    "validators": "- manual: open `/cart`",
}


def test_the_gate_shows_them(repo):
    findings = "## findings\n- src/app.py: nit: long\n- major: no tests\n"
    repo.plan(**PARTS, header=f"head: {repo.head}\nkind: fix\n", tail=findings)
    shown = repo.run("act", "task").out
    assert "findings    src/app.py: nit: long\n            major: no tests\n" in shown
    assert "manual      open `/cart`\n" in shown
    assert (
        "changes     Phase 1: model\n"
        "              create src/new.py: new file\n"
        "              move src/app.py -> src/main.py\n"
        "            phase 2: Tidy up\n"
        "              delete src/util.py: unused\n"
    ) in shown


def test_the_agent_is_told_of_them(repo):
    repo.plan(**PARTS)
    told = to_agent.gate(planfile.act("task", yes=True, cwd=repo), [])
    assert "Move these yourself: src/app.py -> src/main.py." in told
    assert "Delete these yourself: src/util.py." in told
    assert "`planfile verify --phase N`" in told
    assert "\n- open `/cart`\n" in told
    assert "except for ticking its checkboxes" in told
