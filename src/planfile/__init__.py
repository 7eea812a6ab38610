"""A coding agent's `plan.md` as a typed, git-aware artifact.

The public names are those of `api.py`; the modules behind them are private. They are loaded on
first use, because the hook imports this package before every tool call.
"""

import os

__version__ = "0.2.0"

TYPE_CHECKING = False  # The hook imports `typing` only once it has turned the collector off.
if TYPE_CHECKING:
    from planfile.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from planfile import hosts` asks here before it imports the subpackage.
        if not os.path.isdir(os.path.join(os.path.dirname(__file__), name)):
            public = _public()
            if name == "__all__":
                return sorted(public)
            if name in public:
                return public[name]
        raise AttributeError(f"module 'planfile' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*_public(), "__version__"]

    def _public() -> dict[str, object]:
        import planfile.api

        return {name: each for name, each in vars(planfile.api).items() if name[0] != "_"}
