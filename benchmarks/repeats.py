"""Compare the order in which we play scores with abc2midi's and music21's.

Usage: python benchmarks/repeats.py NOTTINGHAM_ARCHIVE SCORES...

A tune agrees if abc2midi plays the same pitches for as long as we do, and a score if music21 plays
the same passages. Each difference is listed, with the passages in bars as symseg counts them.
"""

import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from music21 import converter, repeat

from symseg.core.errors import SymsegError
from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.reader import read_abc
from symseg.formats.documents import find_documents, read_document
from symseg.formats.kern.reader import read_kern
from symseg.formats.musicxml.container import score_text
from symseg.formats.table import load_format
from symseg.prepare.bars import bar_numbers

ORNAMENTS = re.compile(r"(?m)^%%MIDI.*\n|~|!trill!")
EXPANSION_LIST = re.compile(r"(?m)^\*>\[.*\n")
# Music21 is slow, and is spared the scores in which it could find nothing to follow.
ANY_SIGN = re.compile(r"(?i):\||<repeat |<ending |segno|coda|capo|\bd\. ?[cs]\b")


def passages(reading):
    return np.array(reading.playing_order or [(0, reading.piece.end)])


def in_bars(piece, spans):
    bars = bar_numbers(piece, np.array(spans) + np.array([0.1, -0.1]))
    return " ".join(f"{first}-{last}" for first, last in bars)


def compare_tune(text):
    reading = read_abc(text)
    piece, ours = reading.piece, passages(reading)
    with tempfile.TemporaryDirectory() as folder:
        tune, midi = Path(folder, "tune.abc"), Path(folder, "tune.mid")
        tune.write_text(ORNAMENTS.sub("", text), "utf-8")
        command = ["abc2midi", tune, "-o", midi, "-NGUI", "-NGRA", "-NFER"]
        subprocess.run(command, capture_output=True, check=False)
        theirs = load_format("midi").read(midi.read_bytes()).piece
    notes = np.concatenate([np.arange(*span) for span in piece.note_at(ours)])
    if Counter(piece.pitch[notes]) == Counter(theirs.pitch):
        in_turn = [
            pitch[np.lexsort((pitch, chord))].tolist()
            for pitch, chord in (
                (piece.pitch[notes], np.cumsum(np.diff(piece.onset[notes], prepend=0) != 0)),
                (theirs.pitch, np.cumsum(np.diff(theirs.onset, prepend=0) > 0.05)),
            )
        ]
        if in_turn[0] == in_turn[1]:
            return reading, None
    lengths = f"{np.diff(ours).sum():g} quarters against {theirs.end:.1f}"
    return reading, f"{lengths}; ours {in_bars(piece, ours)}"


def compare_score(document):
    reading, data = read_document(document), document.source.data
    is_kern = document.format == "kern"
    text = decode(data) if is_kern else score_text(data)
    if not reading.playing_order and not ANY_SIGN.search(text):
        return reading, None
    score = converter.parseData(text, format="humdrum" if is_kern else "musicxml")
    part = score.parts[0]
    measures = list(part.getElementsByClass("Measure"))
    if not measures[-1].quarterLength:  # it takes kern's "==:|!" for the start of another repeat
        part.remove(measures.pop())
    edges = [*(float(measure.offset) for measure in measures), reading.piece.end]
    for number, measure in enumerate(measures, 1):
        measure.number, measure.numberSuffix = number, None
    ours = in_bars(reading.piece, passages(reading))
    try:
        played = np.array(repeat.Expander(part).measureMap())
    except repeat.ExpanderException as error:
        return reading, f"ours {ours}; music21 refuses: {error}"
    runs = np.split(played, np.flatnonzero(np.diff(played) != 1) + 1)
    theirs = in_bars(reading.piece, [(edges[run[0]], edges[run[-1] + 1]) for run in runs])
    return reading, None if ours == theirs else f"ours {ours}; theirs {theirs}"


def compare_list(document):
    """A kern editor's expansion list, against our playing of the signs alone."""
    reading = read_document(document)
    unlisted = read_kern(EXPANSION_LIST.sub("", decode(document.source.data)))
    listed, ours = (in_bars(reading.piece, passages(own)) for own in (reading, unlisted))
    return reading, None if ours == listed else f"signs {ours}; list {listed}"


def report(title, compare, items):
    counts = Counter()
    for name, item in items:
        try:
            reading, difference = compare(item)
        except SymsegError as error:
            print(f"{name}: {error}")
            counts["unreadable"] += 1
            continue
        if difference:
            print(f"{name}: {difference}")
        jumps = "with jumps" if reading.playing_order else "straight"
        counts[f"{'differs' if difference else 'same'}, {jumps}"] += 1
    print(f"{title}: {dict(sorted(counts.items()))}\n", flush=True)


def main(nottingham, *scores):
    warnings.simplefilter("ignore")
    tunes = (
        (f"{Path(book).name}#{number}", text)
        for book, data in sorted(read_members(nottingham, ["ABC_cleaned/*.abc"]))
        for number, text in enumerate(split_tunebook(decode(data)), 1)
    )
    report("abc2midi", compare_tune, tunes)
    documents = list(find_documents(scores))
    for notation in ("kern", "musicxml"):
        own = ((document.name, document) for document in documents if document.format == notation)
        report(f"music21, {notation}", compare_score, own)
    kern = ((document.name, document) for document in documents if document.format == "kern")
    report("Expansion lists", compare_list, kern)


if __name__ == "__main__":
    main(*sys.argv[1:])
