"""A file as its pieces: which of them the options choose, and the order of each."""

from playthrough.errors import PlaythroughError, located
from playthrough.music.formats.registry import detect
from playthrough.music.options import RouteOptions, validated
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding, Problem, refusal
from playthrough.music.routed import RoutedPiece, play


class Book:
    """Most files hold one piece, and a tune book many."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        with located(file=file):
            self.format = detect(data, file)
            self.document = self.format.read(data)

    def chosen(self, options: RouteOptions) -> range:
        """The indexes of the pieces that the options apply to."""
        count, piece = len(self.document.roadmaps), options.get("piece")
        if piece is None and (known := _known_order(options)):
            owners = (number for number, each in enumerate(self.document.roadmaps, 1) if each is known.roadmap)
            piece = next(owners, None)
        if piece is None:
            if count > 1 and any(map(options.get, ("order", "times", "skip_repeat", "skip_jump", "sign", "no_sign"))):
                raise self._needs_piece()
            return range(count)
        if isinstance(piece, str):
            piece = int(piece[:12]) if piece.strip().isdecimal() else self._titled(piece)
        if type(piece) is not int or not 1 <= piece <= count:
            raise PlaythroughError(f"there is no piece {piece!r}; the file holds {count}", file=self.file)
        return range(piece - 1, piece)

    def only(self, options: RouteOptions) -> int:
        """The index of the piece, for what can be done with one piece alone."""
        chosen = self.chosen(options)
        if len(chosen) > 1:
            raise self._needs_piece()
        return chosen[0]

    def _titled(self, typed: str) -> int:
        from playthrough.music.titles import find_piece

        with located(file=self.file):
            return find_piece(typed, list(map(self.document.titles, range(len(self.document.roadmaps)))))

    def _needs_piece(self) -> PlaythroughError:
        cause = f"the file holds {len(self.document.roadmaps)} pieces; choose one with the `piece` option"
        return PlaythroughError(cause, file=self.file)

    def play(self, options: RouteOptions) -> RoutedPiece:
        """The one piece that the options apply to, with its order."""
        options = validated(options)
        return play(self.file, self.document, self.only(options), options, _known_order(options))

    def attempt(self, piece: int, options: RouteOptions) -> tuple[PlayOrder | None, list[Problem]]:
        """A piece's order and problems. In a book, a piece past a limit is a problem and does not stop the rest."""
        try:
            routed = play(self.file, self.document, piece, options, _known_order(options))
        except PlaythroughError as error:
            if len(self.chosen(options)) == 1:
                raise
            return None, [self.document.roadmaps[piece].problem(Finding("unreadable", 0, error.cause), piece + 1)]
        return routed.order, list(routed.problems)

    def refuse(self, problems: list[Problem]) -> None:
        """Raise the first of these problems, if there is one."""
        if problems:
            raise refusal(problems[0], self.file)


def _known_order(options: RouteOptions) -> PlayOrder | None:
    if (stated := options.get("order")) is None:
        return None
    from playthrough.music.route import Route

    return stated._order if isinstance(stated, Route) else None
