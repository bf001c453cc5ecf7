"""A small labelled corpus that needs no download: scores from music21, played out as MIDI.

Repeats are played, and each repeat sign or double bar starts a section. The MIDI files carry no
trace of the signs: a bar that the score splits at one is whole again.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from symseg.corpora.lakh import Annotation

_OTHER_WORKS = (
    *(f"mozart/k156/movement{number}.mxl" for number in (2, 3, 4)),
    *(f"mozart/k80/movement{number}.mxl" for number in (1, 2, 3)),
    *(f"haydn/opus1no1/movement{number}.mxl" for number in (2, 5)),
    "liliuokalani/aloha_oe.mxl",
    "schumann_clara/polonaise_op1n2.mxl",
)
_SPLITS = ("test", "validation", "train")
_TICKS = 480
_STRINGS = (40, 41, 42, 43)


class _Passage(NamedTuple):
    start: float
    end: float


def render_demo(size: int, midi_archive: str | Path, annotation_file: str | Path) -> None:
    annotations = {}
    with zipfile.ZipFile(midi_archive, "w") as archive:
        for name, score, passages in islice(_scores(), size):
            data, markers = _perform(score, passages)
            archive.writestr(zipfile.ZipInfo(f"{name}.mid"), data)
            split = _SPLITS[zlib.crc32(name.encode()) % len(_SPLITS)]
            annotations[name] = Annotation(split, "demo", markers)
    Path(annotation_file).write_text(json.dumps(annotations))


def read_demo_annotations(path: str | Path) -> dict[str, Annotation]:
    return {name: Annotation(*row) for name, row in json.loads(Path(path).read_bytes()).items()}


def _scores() -> Iterator[tuple[str, Any, list[_Passage]]]:
    """Multi-part scores with an inner sign: Bach's chorales, and every tenth another work."""
    from music21 import common, converter

    root = common.getCorpusFilePath()
    paths = [path for path in sorted(root.glob("bach/*.mxl")) if _has_repeat(path)]
    for index, work in enumerate(_OTHER_WORKS):
        paths.insert(10 * index + 9, root / work)
    for path in paths:
        score: Any = converter.parse(path, forceSource=True, storePickle=False)
        # First and second endings would need more than a jump back.
        if len(score.parts) > 1 and not score["RepeatBracket"]:
            passages = _passages(score.parts[0])
            if len(passages) > 1:
                name = "_".join(path.relative_to(root).with_suffix("").parts)
                yield f"demo_{name}", score, passages


def _has_repeat(path: Path) -> bool:
    """Looking at the text spares us parsing the many chorales without one."""
    with zipfile.ZipFile(path) as archive:
        return any(b"<repeat " in archive.read(name) for name in archive.namelist())


def _passages(part: Any) -> list[_Passage]:
    """The stretches between signs, in the order of playing."""
    played: list[_Passage] = []
    start, repeat_from = 0.0, 0
    for measure in part.getElementsByClass("Measure"):
        left, right = measure.leftBarline, measure.rightBarline
        if _is_sign(left) and measure.offset > start:
            played.append(_Passage(start, float(measure.offset)))
            start = float(measure.offset)
        if getattr(left, "direction", "") == "start":
            repeat_from = len(played)
        end = float(measure.offset + measure.quarterLength)
        if _is_sign(right) or end >= part.highestTime:
            played.append(_Passage(start, end))
            start = end
        if getattr(right, "direction", "") == "end":
            played += played[repeat_from:]
            repeat_from = len(played)
    return played


def _is_sign(barline: Any) -> bool:
    return barline is not None and barline.type in ("double", "final", "heavy-light", "heavy-heavy")


def _perform(score: Any, passages: list[_Passage]) -> tuple[bytes, list[tuple[float, str]]]:
    from symusic import Note, Score, TimeSignature, Track

    midi: Any = Score(_TICKS)
    voices = []
    for index, part in enumerate(score.parts):
        midi.tracks.append(Track(f"Part {index + 1}", _STRINGS[index % len(_STRINGS)]))
        voices.append([n for n in part.flatten().stripTies().notes if n.quarterLength])
    signatures = list(score.parts[0].flatten().getElementsByClass("TimeSignature"))
    letters = dict(zip(dict.fromkeys(passages), ascii_uppercase, strict=False))
    markers = []
    # A pickup ends a first bar that opens with silence, as it would in a sequencer.
    now = float(score.parts[0].getElementsByClass("Measure")[0].paddingLeft)
    for passage in passages:
        markers.append((now, letters[passage]))
        shift = now - passage.start
        for sign in signatures:
            if passage.start <= sign.offset < passage.end and (sign.offset or not midi.note_num()):
                tick = round((sign.offset + shift) * _TICKS) if sign.offset else 0
                midi.time_signatures.append(TimeSignature(tick, sign.numerator, sign.denominator))
        for track, notes in zip(midi.tracks, voices, strict=True):
            for note in notes:
                if passage.start <= note.offset < passage.end:
                    tick = round((note.offset + shift) * _TICKS)
                    length = round(note.quarterLength * _TICKS)
                    track.notes.extend([Note(tick, length, p.midi, 80) for p in note.pitches])
        now += passage.end - passage.start
    return midi.dumps_midi(), markers
