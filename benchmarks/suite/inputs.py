"""Music that nothing was tuned on: music21's fiddle tunes and quartets, or the user's MIDI."""

import io
import math
import random
import re
import tarfile
import tempfile
from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from symseg.core.sources import find_sources
from symseg.corpora.essen import abc_folder
from symseg.formats.documents import find_documents, read_document
from symseg.formats.kern.writer import to_kern
from symseg.formats.midi.writer import to_midi
from symseg.formats.musicxml.writer import to_musicxml
from symseg.formats.table import load_format

MUSIC21 = abc_folder().parent
WRITERS = {
    "mid": to_midi,
    "krn": lambda piece: to_kern(piece).encode(),
    "musicxml": lambda piece: to_musicxml(piece).encode(),
}
_TEMPO = re.compile(rb"(?<=\xff\x51\x03..).", re.DOTALL)


class Inputs:
    """Files are made in `folder` when they are first asked for."""

    def __init__(self, folder, midi=()):
        self.folder = folder
        self._midi = midi

    @cached_property
    def _tunes(self):
        documents = find_documents([MUSIC21 / "airdsAirs"])
        return [document.source.data for document in islice(documents, 1000)]

    @cached_property
    def _quartets(self):
        works = [MUSIC21 / "haydn" / "opus74no1", MUSIC21 / "mozart" / "k458"]
        return [read_document(document).piece for document in find_documents(works)]

    @cached_property
    def _songs(self):
        if not self._midi:
            return [to_midi(piece) for piece in self._quartets]
        songs = [source.data for source in find_sources(self._midi)]
        random.Random(0).shuffle(songs)
        return songs

    def tune(self, suffix):
        return self._file(f"tune.{suffix}", lambda: _converted(self._tunes[0], suffix))

    def piece(self, suffix, bars):
        """A quartet of so many bars. As ABC it is one voice, since we write no ABC."""

        def make():
            if suffix != "abc":
                return WRITERS[suffix](_lengthened(self._quartets[0], bars))
            dice = random.Random(0)
            lines = ("".join(dice.choices("DEFGABcde", k=8)) + "|\n" for _ in range(bars))
            return ("X:1\nM:4/4\nL:1/8\nK:D\n" + "".join(lines)).encode()

        return self._file(f"{bars}-bars.{suffix}", make)

    def corpus(self, suffix, count, distinct=None):
        """An archive of songs as MIDI, no two with the same bytes, or else of tunes.

        It cycles through the first `distinct` originals, so that sizes can be compared.
        """
        path = self.folder / f"{suffix}-{count}-{distinct}.tar.gz"
        if not path.exists():
            with tarfile.open(path, "w:gz", compresslevel=1) as archive:
                for number, data in enumerate(self.contents(suffix, count, distinct)):
                    member = tarfile.TarInfo(f"{number}.{suffix}")
                    member.size = len(data)
                    archive.addfile(member, io.BytesIO(data))
        return path

    def contents(self, suffix, count, distinct=None):
        if suffix == "mid":
            return map(_varied, cycle(self._songs[:distinct]), range(count))
        return islice(cycle(_converted(t, suffix) for t in self._tunes[:distinct]), count)

    def folder_of(self, suffix, contents):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for number, data in enumerate(contents):
            (folder / f"{number}.{suffix}").write_bytes(data)
        return folder

    def _file(self, name, make):
        path = self.folder / name
        if not path.exists():
            path.write_bytes(make())
        return path


def _converted(tune, suffix):
    return tune if suffix == "abc" else WRITERS[suffix](load_format("abc").read(tune).piece)


def _varied(midi, number):
    """Slightly other tempos, and a chunk of its own that readers pass over."""
    return _TEMPO.sub(lambda _: bytes([number % 256]), midi) + b"Copy\0\0\0\4" + number.to_bytes(4)


def _lengthened(piece, bars):
    """The piece again and again in changing keys, cut to so many bars."""
    turns = np.arange(math.ceil((bars + 1) / len(piece.bar_starts)))[:, None]
    lines = (piece.bar_starts + turns * piece.end).ravel()
    onset = (piece.onset + turns * piece.end).ravel()
    count = np.searchsorted(onset, lines[bars] - 1e-6)
    return replace(
        piece,
        onset=onset[:count],
        duration=np.minimum(np.resize(piece.duration, count), lines[bars] - onset[:count]),
        pitch=(piece.pitch + turns * 5 % 7).ravel()[:count],
        velocity=np.resize(piece.velocity, count),
        track=np.resize(piece.track, count),
        end=float(lines[bars]),
        bar_starts=lines[:bars],
    )
