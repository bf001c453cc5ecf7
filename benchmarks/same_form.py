"""How often a tune's ABC and its separately made MIDI file get the same form.

    python benchmarks/same_form.py nottingham.tar.gz [SPLIT]

Nottingham's cleaned books give the order of parts in a field of their own, `Y:`, which is turned
back into the standard's `P:`. Some MIDI files take other repeats than the ABC asks for, so that the
forms should differ; the second line leaves those out.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from symseg.api.segmenters import ChosenMethod
from symseg.core.errors import SymsegError
from symseg.core.steps import finished
from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.corpora.entry import split_of
from symseg.corpora.titles import title_family
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.reader import read_abc
from symseg.formats.midi.reader import read_marked_midi
from symseg.prepare.music import Music
from symseg.prepare.view import View
from symseg.results.result import segment_music


def pairs(archive: Path, split: str) -> Iterator[tuple[Music, Music]]:
    members = dict(read_members(archive, ["ABC_cleaned/*.abc", "MIDI/*.mid"]))
    for book in sorted(name for name in members if name.endswith(".abc")):
        for text in split_tunebook(decode(members[book])):
            number = re.findall(r"(?m)^X: *(\d+)", text)[0]
            name = f"MIDI/{PurePosixPath(book).stem}{number}.mid"
            try:
                abc = read_abc(re.sub(r"(?m)^Y:", "P:", text))
                midi = read_marked_midi(members[name])
            except (SymsegError, KeyError) as error:
                print(f"left out: {name}: {error}")
                continue
            if split in ("all", split_of(title_family(abc.piece.title))):
                yield (
                    Music(name, abc, View.whole(abc.piece)),
                    Music(name, midi, View.whole(midi.piece, played=True)),
                )


def is_same_music(abc: Music, midi: Music) -> bool:
    """As long, to within two bars."""
    played, bar = abc.unfolded().piece, np.median(np.diff(midi.piece.bar_starts))
    return bool(abs(np.ptp(played.onset) - np.ptp(midi.piece.onset)) < 2 * bar)


def main(archive: str, split: str = "all") -> None:
    method = ChosenMethod("sections", "supervised", None, 0.0)
    rows = []
    for pair in pairs(Path(archive), split):
        found = (segment_music(m.for_task("sections"), "sections", method) for m in pair)
        abc, midi = (finished(steps).form for steps in found)
        rows.append((abc == midi, is_same_music(*pair)))
    agrees, same_music = np.array(rows).T
    for name, own in (("all tunes", agrees), ("with the same repeats", agrees[same_music])):
        print(f"{name}: the same form in {own.sum()} of {len(own)}, {own.mean():.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
