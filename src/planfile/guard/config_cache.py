"""The configuration, for the hook.

Importing a TOML parser would double the hook's time, so the parsed settings are stored beside the
text that they came from.
"""

import os

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.store import Store

_RECORD = "settings.json"
_SHAPE = {"source": [str], "settings": {str: (str, [str])}}


def load_config(root: str) -> config.Config:
    path = config.locate(root)
    if path is None:
        return config.Config({})
    store = Store(root, wait=False)
    text = config.read(path)
    source = [os.path.basename(path), text]
    try:
        cached = store.read(_RECORD, _SHAPE)
    except PlanfileError:
        cached = None
    if cached is None or cached["source"] != source:
        from contextlib import suppress

        cached = {"source": source, "settings": config.parse(path, text)}
        with suppress(PlanfileError):  # Then the next call parses them again.
            store.write(_RECORD, cached)
    return config.Config(cached["settings"])
