"""Compare our kern and MusicXML readers with Verovio and give each difference its cause.

Usage: python benchmarks/score_readers.py [PATH...] [--cache FOLDER] [--list] [--speed N]

Music21's corpus is always included. Every file is read, but of its Palestrina only every 20th is
compared. A cause is given only where the file itself bears it out; the rest is "unexplained".
--speed times every n-th file against music21 instead.
"""

import argparse
import gc
import math
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from score_facts import ROUNDING, kern_facts, musicxml_facts
from verovio_notes import CachedVerovio

from symseg.core.errors import SymsegError
from symseg.core.text import decode
from symseg.corpora.essen import abc_folder
from symseg.formats.documents import find_documents, read_document
from symseg.formats.musicxml.container import score_text

PALESTRINA_STEP = 20
CLOSE = 1e-3
RHYTHM_CAUSES = {
    "spines": "spines whose lengths disagree",
    "fermata": "a fermata over a bar line",
    "misprint": "a printed value that isn't the stated duration",
    "direction": "a direction that is placed past the end of its bar",
    "bar rest": "a full-bar rest",
    "tuplet": "tuplets",
    "gap": "a gap in a voice",
}


def struck_notes(reading):
    """For each place, its onset, the start of its bar and its pitches."""
    piece, notes = reading.piece, {}
    bars = piece.bar_starts[piece.bar_at(piece.onset)] if len(piece.bar_starts) else 0 * piece.onset
    rows = zip(
        reading.places, piece.onset.tolist(), bars.tolist(), piece.pitch.tolist(), strict=True
    )
    for track, ((place, _), onset, bar, pitch) in zip(piece.track.tolist(), rows, strict=True):
        if not piece.tracks[track].is_drum:
            notes.setdefault(place, (onset, bar, set()))[2].add(pitch)
    return notes


def differences(reading, their_notes, read_facts):
    """The cause of each difference, and its place. A bar of another length counts once."""
    ours, theirs, struck = struck_notes(reading), {}, defaultdict(set)
    for note in their_notes:
        theirs[note.place] = note
        if note.is_struck:
            struck[note.place].add(note.pitch)
    if ours.keys() == struck.keys() and all(
        pitches == struck[place] and abs(onset - theirs[place].onset) < CLOSE
        for place, (onset, _, pitches) in ours.items()
    ):
        return
    facts = read_facts()
    starts = {facts.notes[note.place].bar: note.bar_start for note in their_notes}
    for before, bar in pairwise(sorted(starts)):
        if starts[bar] < starts[before]:
            facts.oddities[before].add("backwards")
            facts.oddities[bar].add("backwards")
    for place in struck.keys() - ours.keys():
        yield only_theirs(facts.notes[place]), place
    shift, earlier, lengths = 0.0, 0, np.diff(reading.piece.bar_starts)
    for place, (onset, bar_start, pitches) in ours.items():
        note, fact = theirs.get(place), facts.notes[place]
        if note is None:
            yield "unexplained: Verovio has no such note", place
            continue
        if len(pitches) != len(struck[place]):
            yield tie_cause(fact, len(pitches) > len(struck[place])), place
        elif pitches != struck[place]:
            yield pitch_cause(fact, pitches), place
        if abs(note.bar_start - bar_start - shift) > CLOSE:
            yield bar_cause(facts, range(earlier, fact.bar), lengths), place
        if abs(onset - bar_start - (note.onset - note.bar_start)) > CLOSE:
            yield position_cause(facts, fact, onset - bar_start), place
        shift, earlier = note.bar_start - bar_start, fact.bar


def only_theirs(fact):
    return "Verovio plays a cue note or slash" if fact.is_silent else tie_cause(fact, False)


def tie_cause(fact, is_struck_by_us):
    if not (fact.has_stray_end if is_struck_by_us else fact.follows_tie):
        return "unexplained: tie"
    if is_struck_by_us:
        return "a tie has a stop, but no start; we strike the note"
    if fact.ends_tie:
        return "Verovio misses a tie whose two ends are in the file"
    return "a tie has a start, but no stop; we hold the note"


def pitch_cause(fact, pitches):
    if fact.pitch is None or pitches != {math.floor(fact.pitch + 0.5)}:
        return "unexplained: pitch"
    return "a microtone, which we round" if fact.pitch % 1 else "Verovio departs from <alter>"


def rhythm_cause(facts, bars):
    found = set().union(*(facts.oddities[bar] for bar in bars))
    if "meters" in found:
        return "staves in different meters; we fit them into one bar"
    if "backwards" in found:
        return "Verovio's time map runs backwards"
    near = next((cause for name, cause in RHYTHM_CAUSES.items() if name in found), None)
    if near is None:
        return "unexplained: Verovio's time"
    return f"our time is the sum of the file's durations and Verovio's isn't, at {near}"


def position_cause(facts, fact, position):
    if fact.position is None or abs(fact.position - position) > ROUNDING:
        return "unexplained: onset"
    return rhythm_cause(facts, [fact.bar])


def bar_cause(facts, bars, lengths):
    changed = [bar for bar in bars if abs(max(facts.reaches[bar]) - lengths[bar]) > ROUNDING]
    if not bars or any(facts.sounds_until[bar] > lengths[bar] + ROUNDING for bar in changed):
        return "unexplained: bar"
    return (
        "rests that don't fit the bar; we keep the meter" if changed else rhythm_cause(facts, bars)
    )


def compare(scores, verovio, lists):
    outcomes, cases, files, palestrina = Counter(), Counter(), Counter(), count()
    for document in scores:
        is_kern = document.format == "kern"
        try:
            reading = read_document(document)
        except SymsegError as error:
            outcomes[document.format, "refused"] += 1
            print(f"{document.source.relative}: {error}")
            continue
        if "palestrina" in document.name and next(palestrina) % PALESTRINA_STEP:
            outcomes[document.format, "read, but not compared"] += 1
            continue
        text = (decode if is_kern else score_text)(document.source.data)
        if not (notes := verovio.notes(text, document.format)):
            outcomes[document.format, "no notes from Verovio"] += 1
            continue
        found = defaultdict(list)
        facts = partial(kern_facts if is_kern else musicxml_facts, text)
        for cause, place in differences(reading, notes, facts):
            found[document.format, cause].append(place)
        outcomes[document.format, "different" if found else "the same"] += 1
        outcomes[document.format, "notes compared"] += len(reading.piece)
        for cause, places in found.items():
            cases[cause] += len(places)
            files[cause] += 1
            if lists:
                print(f"{document.source.relative}: {cause[1]}: {len(places)}, at {places[:3]}")
    for outcome, number in sorted(outcomes.items()):
        print(*outcome, number, sep=" | ")
    for cause, number in sorted(cases.items()):
        print(*cause, f"{number} in {files[cause]} files", sep=" | ")


def time_against_music21(scores):
    from music21 import converter

    warnings.simplefilter("ignore")
    ours, theirs, files = Counter(), Counter(), Counter()
    for document in scores:
        gc.collect()  # or music21's garbage is collected in our time
        start = time.process_time()
        read_document(document)
        middle = time.process_time()
        converter.parseFile(document.name, forceSource=True, storePickle=False)
        theirs[document.format] += time.process_time() - middle
        ours[document.format] += middle - start
        files[document.format] += 1
    for name, number in files.items():
        print(f"{name}: {theirs[name] / ours[name]:.0f} times as fast on {number} files")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*")
    parser.add_argument("--cache", type=Path, help="a folder that keeps Verovio's answers")
    parser.add_argument("--list", action="store_true", help="name each file that differs")
    parser.add_argument("--speed", type=int, metavar="N")
    args = parser.parse_args()
    documents = find_documents([*args.paths, abc_folder().parent])
    scores = [document for document in documents if document.format in ("musicxml", "kern")]
    if args.speed:
        time_against_music21(scores[:: args.speed])
        return
    # Verovio counts the halves of a split bar as two, as the file does.
    unjoined = patch("symseg.formats.form.without_splits_at", lambda signs, piece: piece)
    with unjoined, tempfile.TemporaryDirectory() as scratch:
        compare(scores, CachedVerovio(args.cache or Path(scratch)), args.list)


if __name__ == "__main__":
    main()
