"""Put the bars of a transcribed ABC tune together as MEI."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import NamedTuple

from symseg.core.markup import escaped


class Stroke(NamedTuple):
    """A note, a chord, a rest or a change of signature."""

    markup: str
    beam: int | None = None  # neighbours with the same number share a beam
    tuplet: str = ""  # the tag that opens its bracket


@dataclass
class MeiBar:
    number: int | None = None
    layers: list[list[Stroke]] = field(default_factory=lambda: [[]])
    attached: list[str] = field(default_factory=list)  # ties, slurs, chord symbols and the like
    signatures: str = ""  # those that change at its start
    left: str = ""
    right: str = ""
    ending: str = ""  # the text of the bracket that it is under


def to_mei(staves: Sequence[tuple[str, Sequence[MeiBar]]]) -> str:
    """Each staff has its name and its bars."""
    columns = [
        [bar or MeiBar() for bar in column] for column in zip_longest(*(bars for _, bars in staves))
    ]
    names = [f"<label>{escaped(name)}</label>" * bool(name and staves[1:]) for name, _ in staves]
    opening = _signatures(columns[0], names)
    body = []
    for ending, run in groupby(columns, lambda column: column[0].ending):
        bars = "".join(
            ("" if column is columns[0] else _signatures(column)) + _measure(column)
            for column in run
        )
        body.append(f'<ending n="1" label="{ending}">{bars}</ending>' if ending else bars)
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.0"><meiHead/><music><body>'
        f"<mdiv><score>{opening}<section>{''.join(body)}</section></score></mdiv></body></music></mei>"
    )


def _signatures(column: Sequence[MeiBar], names: Sequence[str] = ()) -> str:
    staves = "".join(
        f'<staffDef n="{number}" lines="5">{name}{bar.signatures}</staffDef>'
        for number, (bar, name) in enumerate(
            zip(column, names or [""] * len(column), strict=True), 1
        )
        if bar.signatures or names
    )
    bracket = ' symbol="bracket"' * (len(names) > 1)
    return f"<scoreDef><staffGrp{bracket}>{staves}</staffGrp></scoreDef>" * bool(staves)


def _measure(column: Sequence[MeiBar]) -> str:
    own = {
        "n": column[0].number,
        "left": max(bar.left for bar in column),
        "right": max(bar.right for bar in column),
    }
    attributes = "".join(f' {name}="{value}"' for name, value in own.items() if value)
    staves = "".join(
        f'<staff n="{number}">{"".join(_layers(bar))}</staff>'
        for number, bar in enumerate(column, 1)
    )
    attached = "".join(markup for bar in column for markup in bar.attached)
    return f"<measure{attributes}>{staves}{attached}</measure>"


def _layers(bar: MeiBar) -> Iterator[str]:
    for number, strokes in enumerate(bar.layers, 1):
        yield f'<layer n="{number}">'
        # A beam that reaches beyond a tuplet holds it, and any other lies inside it.
        for tuplet, run in groupby(_beams(strokes), lambda stroke: stroke.tuplet):
            yield _bracketed(tuplet, list(run))
        yield "</layer>"


def _beams(strokes: Sequence[Stroke]) -> Iterator[Stroke]:
    for beam, run in groupby(strokes, lambda stroke: stroke.beam):
        own = list(run)
        groups = [(tuplet, list(part)) for tuplet, part in groupby(own, lambda s: s.tuplet)]
        if beam is None or len(own) == 1:
            yield from own
        elif len(groups) == 1:
            yield Stroke(f"<beam>{_bracketed('', own)}</beam>", tuplet=own[0].tuplet)
        else:
            yield Stroke(f"<beam>{''.join(_bracketed(*group) for group in groups)}</beam>")


def _bracketed(tuplet: str, strokes: Sequence[Stroke]) -> str:
    return tuplet + "".join(stroke.markup for stroke in strokes) + "</tuplet>" * bool(tuplet)
