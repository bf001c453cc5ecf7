"""Compare our kern and ABC readers with music21 on Essen: same notes, and how much faster.

Usage: python benchmarks/readers.py abc
       python benchmarks/readers.py kern essen-folksong-collection.tar.gz

Prints each tune that differs with its cause, then a summary. Exits with 1 if a cause is unknown.
"""

import argparse
import re
import time
from collections import Counter

import numpy as np
from music21 import converter

from symseg.core.errors import UnreadableError
from symseg.corpora.essen import READERS, abc_sources, kern_sources

# Without this line music21 doesn't carry an accidental through its bar.
ABC_HEADER = "%abc-2.1\n"
RESPELLINGS = {
    "kern": {
        "music21 reads the triplet duration 1.5 as a dotted whole": (r"^(\W*)1\.5", r"\g<1>3%2")
    },
    "abc": {"music21 misses a tie that is written after the line break": (r"\n-", "-\n")},
}


def music21_notes(score, tie_by: str = "midi") -> np.ndarray:
    """Pitches and onsets, without the notes that continue a tie."""
    notes, tied = [], None
    for event in score.flatten().notesAndRests:
        identity = getattr(event.pitch, tie_by) if event.isNote else None
        if identity is not None and identity != tied:
            notes.append((event.pitch.midi, float(event.offset)))
        tied = identity if event.tie and event.tie.type != "stop" else None
    return np.array(notes).reshape(-1, 2)


def parse(edition: str, text: str):
    if edition == "abc":
        return converter.parseData(ABC_HEADER + text, format="abc")
    return converter.parseData(text, format="humdrum")


def same(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=1e-4)


def explain(edition: str, text: str, ours: np.ndarray) -> str:
    """A cause counts only if music21 agrees with us once it is taken away."""
    if same(ours, music21_notes(parse(edition, text), tie_by="diatonicNoteNum")):
        return "music21 drops the accidental of a note tied over the bar line"
    for cause, (pattern, replacement) in RESPELLINGS[edition].items():
        respelt = parse(edition, re.sub(pattern, replacement, text, flags=re.MULTILINE))
        if same(ours, music21_notes(respelt, tie_by="diatonicNoteNum")):
            return cause
    return "unknown"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edition", choices=READERS)
    parser.add_argument("archive", nargs="?")
    parser.add_argument("--every", type=int, default=1, help="take every n-th tune")
    args = parser.parse_args()
    sources = list(abc_sources() if args.edition == "abc" else kern_sources(args.archive))
    outcomes = Counter()
    our_seconds = their_seconds = 0.0
    for source in sources[:: args.every]:
        try:
            start = time.process_time()
            piece = READERS[args.edition](source.text).piece
            middle = time.process_time()
        except UnreadableError as error:
            print(f"{source.name}: refused: {error}")
            outcomes["refused as damaged"] += 1
            continue
        score = parse(args.edition, source.text)
        our_seconds += middle - start
        their_seconds += time.process_time() - middle
        ours, theirs = np.column_stack([piece.pitch, piece.onset]), music21_notes(score)
        outcome = "same" if same(ours, theirs) else explain(args.edition, source.text, ours)
        outcomes[outcome] += 1
        if outcome != "same":
            print(f"{source.name}: {outcome}")
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    print(f"CPU seconds: ours {our_seconds:.2f}, music21 {their_seconds:.1f}")
    print(f"{their_seconds / our_seconds:.0f} times as fast")
    raise SystemExit("unknown" in outcomes)


if __name__ == "__main__":
    main()
