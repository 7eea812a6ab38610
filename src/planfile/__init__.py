"""A coding agent's `plan.md` as a typed, git-aware artifact.

The public names are listed in `__init__.pyi`; the modules behind them are private. Each name is
imported on first use, because the hook imports this package before every tool call.
"""

__version__ = "0.1.0"


def _modules_by_name() -> dict[str, str]:
    """Read the stub, whose lines say `from MODULE import NAME as NAME`."""
    with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as stub:
        imports = [line.split() for line in stub if line.startswith("from ")]
    return {words[3]: words[1] for words in imports}


_MODULES = _modules_by_name()
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'planfile' has no attribute {name!r}")
    return getattr(__import__(_MODULES[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
