"""A command line on which a game may begin with a miss."""

import os
import re
from collections.abc import Sequence

import click

_BEGINS_WITH_MISS = re.compile(r"-+[xfgs]*($|[^a-z-])", re.IGNORECASE)
_NOTATION = re.compile(r"[-\d\s/,|()xfgs]*", re.IGNORECASE)
_HAS_SUFFIX = re.compile(r".*\.[a-z]\w*", re.IGNORECASE)


class GameCommand(click.Command):
    """A command that reads `-5` and `--` as frames, where Click would see options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.params if isinstance(param, click.Option)]
        take_value = {name for option in options if not option.is_flag for name in option.opts}
        flags, words, rest = [], [], iter(args)
        for argument in rest:
            if argument in take_value:
                value = next(rest, None)
                if value is None:
                    return super().parse_args(ctx, [argument])  # Click names what is missing
                flags += [argument, value]
            elif argument.startswith("-") and not _BEGINS_WITH_MISS.match(argument):
                flags.append(argument)
            else:
                words.append(argument)
        if len(words) == 2 and words[0] == "--" and len(words[1]) > 2:
            del words[0]  # before a whole game in quotes, it is the usual end of options
        return super().parse_args(ctx, [*flags, "--", *words])


def are_files(words: Sequence[str]) -> bool:
    """Whether the arguments name files. What can be notation is notation."""
    return any(
        not _NOTATION.fullmatch(word) and (_HAS_SUFFIX.fullmatch(word) or os.path.exists(word)) for word in words
    )
