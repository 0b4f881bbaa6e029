"""What a user has chosen on the page, as options of the library and as a command."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from playthrough.errors import PlaythroughError

Options = dict[str, Any]

# These say how a result is written, and not what is played.
OF_RESULTS = ("keep_repeat", "keep_repeats", "part", "paper")

# None of these names a file.
_KINDS: Mapping[str, type] = {
    "piece": int,
    "repeats": str,
    "after_jump": str,
    "times": dict,
    "skip_jump": list,
    "keep_repeat": list,
    "keep_repeats": bool,
    "sing": list,
    "rounds": int,
    "sign": list,
    "no_sign": list,
    "order": str,
    "part": int,
    "paper": str,
}


def options_from(choices: Mapping[str, object]) -> Options:
    """The choices that are made. The library judges their values."""
    for name, value in choices.items():
        if type(value) is not _KINDS.get(name):
            raise PlaythroughError(f"the choice {name!r} is not understood; reload the page")
    return {name: value for name, value in choices.items() if value}


def of_route(options: Options, *also: str) -> Options:
    """Those that choose the route, and any others that are named."""
    return {name: value for name, value in options.items() if name not in OF_RESULTS or name in also}


def only(options: Options, *names: str) -> Options:
    return {name: value for name, value in options.items() if name in names}


def command(verb: str, source: str, output: str, options: Options) -> str:
    """What to type in the folder of the source."""
    return shlex.join(["playthrough", "music", verb, _as_path(source), *_flags(options), "-o", _as_path(output)])


def _as_path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _flags(options: Options) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        else:
            yield from (word for typed in _typed(name, value) for word in (flag, typed))


def _typed(name: str, value: object) -> list[str]:
    """A value as it follows its flag, which is given once for each."""
    if isinstance(value, dict):
        return [f"{bar}={count}" for bar, count in value.items()]
    if isinstance(value, list):
        return [",".join(map(str, value))] if name == "sing" else list(map(str, value))
    return [str(value)]
