"""Other tools, side by side: AMADS for phrases, music21 for reading, and the stock recipe."""

import subprocess
import sys
import time
from functools import partialmethod
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np

from symseg.corpora.essen import MAIN_GROUP, abc_sources, kern_sources, read_sources
from symseg.evaluation import metrics
from symseg.evaluation.phrase_counts import count_phrases
from symseg.methods import build_segmenter
from symseg.phrases.references import in_split

_THRESHOLDS = (0.2, 0.3, 0.35, 0.4, 0.45, 0.5)
_GAPS = (1.0, 1.5, 1.75, 2.0, 3.0)


def peers(inputs, args):
    if find_spec("amads"):
        _phrases(args)
    else:
        print("AMADS is left out; for it, `pip install --no-deps amads==1.4.0`")
    every, files = max(round(20 / args.scale), 1), max(round(10 * args.scale), 1)
    for script, *words in (
        ("readers.py", "abc", "--every", every),
        ("score_readers.py", "--speed", 5 * every),
        ("sections_stock.py", "speed", inputs.corpus("mid", files)),
    ):
        print(f"-- {script}")
        command = [sys.executable, Path(__file__).parents[1] / script, *map(str, words)]
        subprocess.run(command, check=True)


def _phrases(args):
    """Times leave out the conversion to AMADS's scores. Its settings are chosen on validation,
    among them whether LBDM's boundaries must be peaks, since it gives only strengths."""
    from amads.core.basics import Score
    from amads.melody.boundary import boundary
    from amads.melody.segment import fantastic_segmenter

    # Otherwise version 1.4.0 puts the strengths on copies of the notes, and drops those.
    Score.get_sorted_notes = partialmethod(Score.get_sorted_notes, has_ties=False)
    edition, sources = ("kern", kern_sources(args.kern)) if args.kern else ("abc", abc_sources())
    entries, _ = read_sources(edition, (source for source in sources if source.group == MAIN_GROUP))
    validation, test = in_split(entries, "validation"), in_split(entries, "test")

    def converted(entry):
        piece = entry.piece
        room = np.append(np.diff(piece.onset), np.inf)  # rounding must not make notes overlap
        durations = np.minimum(piece.duration, room - 1e-9).tolist()
        return Score.from_melody(piece.pitch.tolist(), durations, onsets=piece.onset.tolist())

    def strong(score, threshold, peaks_only):
        notes = boundary(score).get_sorted_notes()
        curve = np.array([0, *(note.get("boundary_strength") for note in notes[1:])])
        is_peak = (curve > np.roll(curve, 1)) & (curve >= np.roll(curve, -1))
        return np.flatnonzero((curve > threshold) & (is_peak | (not peaks_only)))

    def after_gaps(score, gap):
        phrases = fantastic_segmenter(score, gap, "quarters")
        return np.cumsum([len(phrase.get_sorted_notes()) for phrase in phrases])[:-1]

    def best(settings, find):
        def f_score(setting):
            found = (find(score, *setting) for score in tuning)
            return metrics.strict(count_phrases(validation, found)).f_score

        setting = max(settings, key=f_score)
        return lambda: [find(score, *setting) for score in scores]

    def ours(name):
        segment = build_segmenter("phrases", name)
        segment(pieces[:1])  # loads the compiled kernels
        return lambda: [p.note_at(s.quarters) for p, s in zip(pieces, segment(pieces), strict=True)]

    pieces = [entry.piece for entry in test]
    tuning, scores = list(map(converted, validation)), list(map(converted, test))
    contenders = {
        "AMADS boundary (LBDM)": best(product(_THRESHOLDS, (False, True)), strong),
        "AMADS fantastic_segmenter": best(product(_GAPS), after_gaps),
        **{name: ours(name) for name in ("lbdm", "unsupervised", "supervised")},
    }
    print(f"Essen's {edition} test split, {len(test)} songs: paper F, strict F, CPU ms a song")
    for name, find in contenders.items():
        start = time.process_time()
        found = find()
        milliseconds = 1000 * (time.process_time() - start) / len(test)
        counts = count_phrases(test, found)
        scored = (f"{score(counts).f_score:6.1f}" for score in (metrics.paper, metrics.strict))
        print(f"{name:26}", *scored, f"{milliseconds:7.2f}")
