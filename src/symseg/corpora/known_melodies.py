"""Pieces of several tracks whose melody is known, from which the melody finder learns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.spool import Spool
from symseg.corpora.anonymous import without_names
from symseg.corpora.catalog.lakh_lines import distinct_files, song_split
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.essen import abc_folder
from symseg.corpora.store import read_corpus
from symseg.formats.documents import find_documents, read_document
from symseg.formats.midi.lyrics import midi_lyrics
from symseg.formats.midi.reader import read_midi
from symseg.piece import Floats
from symseg.prepare.melody.choice import is_named, pitched_tracks
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.examples import KnownMelody
from symseg.prepare.melody.sung import fit

_LEAST_FIT = 0.6
_FEWEST_SYLLABLES = 30
# Folders of music21's corpus in which the highest part leads: chorales and chamber music.
_SCORES = ("bach", "beethoven", "haydn", "mozart", "schumann_robert")

Known = tuple[Entry, KnownMelody]


def known_melodies(clean_midi: Path, pop909: Path) -> Sequence[Known]:
    """From Lakh's archive, the stored corpus of POP909, and music21's scores."""
    return Spool(chain(from_lakh(clean_midi), _from_pop909(pop909), _from_scores()))


def from_lakh(archive: Path) -> Iterator[Known]:
    """The track that fits the syllables best or, without one, the only one named as the melody."""
    for file in distinct_files(archive):
        if isinstance(file, LeftOut):
            continue
        name, data = file
        try:
            piece, sung = read_midi(data), midi_lyrics(data)
        except SymsegError:
            continue
        if len(tracks := pitched_tracks(piece)) < 2:
            continue
        entry = Entry(name, piece, split=song_split(name), played=True)
        syllables = np.unique([syllable.quarter for syllable in sung])
        fits = [fit(line, syllables) for line in Lines(piece, tracks).onsets()]
        named = [track for track in tracks if is_named(piece, track)]
        if len(syllables) >= _FEWEST_SYLLABLES and max(fits) >= _LEAST_FIT:
            yield _known(entry, "karaoke", tracks[np.argmax(fits)], syllables)
        elif len(named) == 1:
            yield _known(entry, "named", named[0], None)


def _from_pop909(path: Path) -> Iterator[Known]:
    for entry in read_corpus(path):
        assert entry.melody_track is not None
        yield _known(entry, "pop909", entry.melody_track, np.empty(0))


def _from_scores() -> Iterator[Known]:
    """The soprano or the first violin, taken to be the highest of three to five parts."""
    root = abc_folder().parent
    for document in find_documents([root / folder for folder in _SCORES], quiet=True):
        try:
            piece = read_document(document).piece
        except SymsegError:
            continue
        if 3 <= len(tracks := pitched_tracks(piece)) <= 5:
            path = Path(document.name).relative_to(root)
            folder, work = path.parts[:2]
            entry = Entry(str(path), piece, split=split_of(f"{folder}/{work.split('.')[0]}"))
            highest = max(tracks, key=lambda track: piece.pitch[piece.track == track].mean())
            yield _known(entry, "chorale" if folder == "bach" else "chamber", highest, np.empty(0))


def training_examples(known: Sequence[Known], lakh_lines: Path) -> Sequence[KnownMelody]:
    """The training split, less the duplicates of its own test pieces and of the corpus's."""
    own = (entry for entry, _ in known if entry.split == "test")
    tests = chain(own, read_corpus(lakh_lines, ["test"]))
    held_out = HeldOutTunes((entry.id, entry) for entry in tests)
    return Spool(
        item for entry, item in known if entry.split == "train" and not held_out.match(entry)
    )


def _known(entry: Entry, kind: str, track: int, syllables: Floats | None) -> Known:
    piece = without_names(entry.piece)
    melody = KnownMelody(kind, piece, track, syllables)
    return replace(entry, piece=piece, melody_track=track), melody
