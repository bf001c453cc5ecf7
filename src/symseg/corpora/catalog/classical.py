"""Phrases of the whole texture, as the annotators of the Distant Listening Corpus marked them."""

from collections.abc import Iterator

import numpy as np

from symseg.core.choices import TEXTURE
from symseg.core.errors import UnreadableError
from symseg.corpora.archives import read_members
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.distant_listening import (
    ARCHIVE,
    movement_id,
    movement_split,
    read_columns,
    read_movement,
)
from symseg.corpora.entry import Entry, LeftOut
from symseg.piece import DECIMALS, EPSILON

# By default a song would get its singer's lines, but these labels are the texture's.
_SUNG = ("c_schumann", "mahler", "pergolesi", "peri_", "schubert_winterreise", "schumann_lieder")


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    members = read_members(request.archives["dilemmadata"], ARCHIVE.members)
    results = [_entry(movement_id(name), data) for name, data in members]
    yield from sorted(results, key=lambda result: result.id)


def _entry(name: str, data: bytes) -> Entry | LeftOut:
    try:
        rows = read_columns(data, ("phraseend", "unfolded_harmony_index"))
        # A label stands on every note under its chord, and the phrase starts with the first.
        firsts = np.unique(rows["unfolded_harmony_index"], return_index=True)[1]
        opening = [row for row in firsts if "{" in rows["phraseend"][row]]
        if len(opening) < 2:
            return LeftOut(name, "no phrase starts", "it marks only ends, or a single phrase")
        piece, _, quarters = read_movement(rows)
    except UnreadableError as error:
        return LeftOut(name, "unreadable", str(error))
    starts = np.unique(quarters[opening].round(DECIMALS))
    inner = starts[(starts > piece.onset[0] + EPSILON) & (starts < piece.end - EPSILON)]
    style = TEXTURE if name.startswith(_SUNG) else ""
    return Entry(name, piece, inner, movement_split(name), style=style)


CORPUS = Corpus(
    title="classical phrases",
    about="Movements from Frescobaldi to Poulenc, with phrases that span the whole texture.",
    read=_read,
    tasks={"phrases": Protocol(("one_quarter",))},
    archives={"dilemmadata": ARCHIVE},
)
