"""A loaded file, and all that can be asked of it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Unpack

from playthrough.errors import PlaythroughError, located
from playthrough.files import Readable, name_of, read_bytes
from playthrough.music.book import Book
from playthrough.music.engine.chart import make_chart
from playthrough.music.formats.registry import PDF
from playthrough.music.limits import MAX_FILE_BYTES
from playthrough.music.options import Numbers, Paper, RouteOptions, Style, Verses, bars_named, require_choice, validated
from playthrough.music.order import follow
from playthrough.music.problems import Problem
from playthrough.music.routed import song_of
from playthrough.music.unfolded import Unfolded
from playthrough.music.unfolding import unfold_book

if TYPE_CHECKING:
    from playthrough.music.maps.engraving import Engraving
    from playthrough.music.maps.route_map import RouteMap
    from playthrough.music.matching.match import Match
    from playthrough.music.pieces import Piece, Verse
    from playthrough.music.printing.printed import Printed
    from playthrough.music.route import Route
    from playthrough.music.routes.routes import Routes
    from playthrough.music.sound.sound import Sound
    from playthrough.music.timeline.timeline import Timeline


def load(path: Readable, *, name: str | None = None) -> "Score":
    """Read a score from a file, bytes or a binary stream; `-` is standard input. `name` is what messages call it."""
    name = name or name_of(path)
    return Score(name, read_bytes(path, MAX_FILE_BYTES, name=name))


def unfold_text(text: str) -> str:
    """The notes of a piece of token text, as played."""
    from playthrough.music.formats.tokens import read_tokens

    roadmap = read_tokens(text)
    return " ".join(roadmap.labels[note] for note in follow(make_chart(roadmap, {})).bars)


class Score:
    """Made by `load`. Asking anything of it leaves it as it was."""

    def __init__(self, file: str, data: bytes) -> None:
        self._book = Book(file, data)

    def __repr__(self) -> str:
        return f"<Score {self.file!r}>"

    @property
    def file(self) -> str:
        """What messages call this score."""
        return self._book.file

    @property
    def format(self) -> str:
        """`musicxml`, `musescore`, `mei`, `abc`, `kern` or `pdf`."""
        return self._book.format.name

    @property
    def pieces(self) -> tuple["Piece", ...]:
        return self.chosen_pieces()

    def chosen_pieces(self, **options: Unpack[RouteOptions]) -> tuple["Piece", ...]:
        """The pieces that these options apply to: all, unless one is chosen."""
        from playthrough.music.pieces import Piece

        pieces = []
        for index in self._book.chosen(validated(options)):
            roadmap = self._book.document.roadmaps[index]
            labels = dict(zip(roadmap.positions, roadmap.labels, strict=True))
            pieces.append(Piece(index + 1, roadmap.title, tuple(labels.values())))
        return tuple(pieces)

    def verses(self, **options: Unpack[RouteOptions]) -> tuple["Verse", ...]:
        """The verses of a piece. Without lyrics, each pass of its main repeat is a verse with no words."""
        from playthrough.music.pieces import Verse

        options = validated(options | {"sing": None, "repeats": "all"})
        routed = self._book.play(options)
        with located(file=self.file, place=routed.roadmap.place):
            first_words = song_of(self._book.document, routed.piece, options).first_words(routed.order)
        return tuple(Verse(number, words) for number, words in enumerate(first_words, 1))

    def route(self, **options: Unpack[RouteOptions]) -> "Route":
        """The order in which the bars are played."""
        from playthrough.music.route import Route

        routed = self._book.play(options).require_route()
        return Route(routed.order, routed.problems)

    def check(self, **options: Unpack[RouteOptions]) -> list[Problem]:
        """Every problem of the roadmap, in every piece unless one is chosen."""
        options = validated(options)
        return [problem for piece in self._book.chosen(options) for problem in self._book.attempt(piece, options)[1]]

    def unfold(
        self,
        *,
        verses: Verses = "own",
        numbers: Numbers = "played",
        strict: bool = False,
        links: bool = False,
        stand: bool = False,
        keep_repeats: bool = False,
        keep_repeat: int | str | Iterable[int | str] = (),
        like: "Match | Readable | None" = None,
        **options: Unpack[RouteOptions],
    ) -> Unfolded:
        """The score as played. In a book, a piece that is faulty or not chosen is copied as it is.

        `stand` makes it for reading. Repeats stay with `keep_repeats`, or those that close in the bars `keep_repeat`.
        """
        require_choice("verses", verses, Verses)
        require_choice("numbers", numbers, Numbers)
        if links and self._book.format is not PDF:
            raise PlaythroughError("only a PDF can be given links; leave out the `links` option", file=self.file)
        options, _ = self._following(like, validated(options))
        return unfold_book(
            self._book,
            Style(verses, numbers, links, stand, keep_repeats, bars_named(keep_repeat)),
            options,
            strict=strict,
        )

    def print(
        self,
        *,
        part: str | int | None = None,
        paper: Paper = "a4",
        verses: Verses = "own",
        numbers: Numbers = "played",
        strict: bool = False,
        keep_repeats: bool = False,
        keep_repeat: int | str | Iterable[int | str] = (),
        like: "Match | Readable | None" = None,
        **options: Unpack[RouteOptions],
    ) -> "Printed":
        """The score, or one `part` of it, as pages for the music stand. Of a book, all pieces unless one is chosen."""
        from playthrough.music.printing.printing import print_pieces

        require_choice("paper", paper, Paper)
        options, _ = self._following(like, validated(options))
        style = Style(verses, numbers, stand=True, keep_repeats=keep_repeats, keep_repeat=bars_named(keep_repeat))
        unfolded = self.unfold(**style._asdict(), strict=strict, **options)
        with located(file=self.file):
            printed = print_pieces(self.file, unfolded, self._book.chosen(options), part, paper)
        self._book.refuse(list(printed.problems) if strict else [])
        return printed

    def timeline(
        self,
        *,
        tempo: float | str | None = None,
        like: "Match | Readable | None" = None,
        **options: Unpack[RouteOptions],
    ) -> "Timeline":
        """Every visit in beats and seconds; `like` takes the route and the seconds from a performance."""
        from playthrough.music.timeline.timeline import make_timeline

        options, match = self._following(like, options)
        routed = self._book.play(options)
        if match and len(match.seconds) != len(routed.order.bars):
            changed = options.get("sing") is not None or options.get("rounds", 1) not in (None, 1)
            cause = "a performance has its own route; leave out the `sing` and `rounds` options"
            raise PlaythroughError(cause if changed else "this match was made with another score", file=self.file)
        with located(file=self.file):
            return make_timeline(
                routed.require_route(),
                tempo=tempo,
                seconds=(*match.seconds, match.end) if match else None,
                notes=match.notes if match else (),
            )

    def sound(
        self,
        *,
        part: str | int | None = None,
        tempo: float | str | None = None,
        strict: bool = False,
        like: "Match | Readable | None" = None,
        **options: Unpack[RouteOptions],
    ) -> "Sound":
        """The notes as played, in the timeline's seconds. `part` is brought forward; `like` gives only the route."""
        from playthrough.music.sound.performing import make_sound

        routed = self._book.play(self._following(like, options)[0]).require_route()
        self._book.refuse(list(routed.problems) if strict else [])
        with located(file=self.file):
            sound = make_sound(routed, tempo)
            return sound if part is None else sound.bring_forward(part)

    def map(self, **options: Unpack[RouteOptions]) -> "RouteMap":
        """The route as a picture, with its problems marked."""
        from playthrough.music.maps.route_map import RouteMap

        return RouteMap(self._book.play(options), self.format)

    def engrave(self, *, width: float = 210, opening: bool = False, piece: int | str | None = None) -> "Engraving":
        """The written score as pictures, `width` millimetres wide. With `opening`, quickly, about its first page."""
        from playthrough.music.maps.engraving import engrave

        index = self._book.only(validated({"piece": piece}))
        with located(file=self.file):
            return engrave(self._book.document, index, self.format, width, opening)

    def measure_map(self, **options: Unpack[RouteOptions]) -> list[dict[str, object]]:
        """The written bars in the MeasureMap format, ready for `json.dump`."""
        from playthrough.music.timeline.measure_map import make_measure_map

        with located(file=self.file):
            return make_measure_map(self._book.play(options).require_route())

    def match(
        self,
        performance: Readable,
        *,
        piece: int | str | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> "Match":
        """The route that a MIDI file or a recording took. `progress` is told the share that is done, from 0 to 1."""
        from playthrough.music.matching.finding import find_match

        with located(file=self.file):
            return find_match(self._book.play({"piece": piece}).require_route(), performance, progress)

    def routes(self, *, tempo: float | str | None = None, piece: int | str | None = None) -> "Routes":
        """All the ways to take the repeats."""
        from playthrough.music.routes.routes import Routes

        with located(file=self.file):
            return Routes(self._book.play({"piece": piece}).require_route(), tempo=tempo)

    def _following(self, like: "Match | Readable | None", options: RouteOptions) -> tuple[RouteOptions, "Match | None"]:
        """The options with the route of a performance, and its match."""
        if like is None:
            return options, None
        from playthrough.music.matching.match import Match

        match = like if isinstance(like, Match) else self.match(like, piece=options.get("piece"))
        return options | {"order": match.route}, match
