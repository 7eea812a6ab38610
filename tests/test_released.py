"""What a release offered is still there.

`--update-goldens` adds to the list, and never takes from it.
"""

import inspect
from pathlib import Path

import planfile
from planfile import cli, config
from planfile.commands.schema import OUTPUTS
from planfile.formats.rules import Rule

RELEASED = Path(__file__).with_name("released.txt")


def surface():
    for name in planfile.__all__:
        yield f"planfile.{name}"
        if name.islower():
            parameters = inspect.signature(getattr(planfile, name)).parameters
            yield from (f"planfile.{name}({parameter})" for parameter in parameters)
    for name, command in cli.planfile.commands.items():
        yield f"command {name}"
        for param in command.params:
            yield from (f"command {name} {flag}" for flag in param.opts if flag.startswith("-"))
    for schema in map(planfile.schema, OUTPUTS):
        for model in (schema, *schema.get("$defs", {}).values()):
            yield from (f"json {model['title']}.{key}" for key in model.get("properties", ()))
    yield from (f"setting {key}" for key in config.DEFAULTS)
    yield from (f"rule {rule.code} {rule.label}" for rule in Rule)


def test_nothing_released_is_gone_and_nothing_new_is_unlisted(golden):
    released, today = set(RELEASED.read_text().splitlines()), set(surface())
    assert released - today == set()
    golden(RELEASED, "".join(f"{line}\n" for line in sorted(today)))
