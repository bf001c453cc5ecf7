"""Compare the section methods with the thesis's recipe on MidiTok, scikit-learn and ruptures.

Usage: python benchmarks/sections_stock.py equality MIDI [--files N] [--pelt 12] [--binseg 100]
       python benchmarks/sections_stock.py speed MIDI [--files N]

MIDI is a folder or an archive. Subsets are seeded. `equality` prints each difference and exits
with 1 if one is unexplained.
"""

import argparse
import random
import time
import warnings
from collections import Counter
from itertools import pairwise

import numpy as np
import ruptures
from midi_reading import repairs
from miditok import Structured, TokenizerConfig
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from symusic import Score

from symseg.core.blas import one_blas_thread
from symseg.core.errors import SymsegError
from symseg.core.sources import find_sources
from symseg.formats.midi.cutting import cut_midi
from symseg.formats.midi.reader import read_midi
from symseg.methods import build_segmenter
from symseg.sections.thesis.change_points import SEARCHES, change_points
from symseg.sections.thesis.detector import Detector
from symseg.sections.thesis.novelty import novelty_curve
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.sections.thesis.tokens import tokenize

PENALTY = 40
TOKENIZER = Structured(TokenizerConfig(use_programs=True))


def stock_ids(data):
    return np.array(TOKENIZER(Score.from_midi(data)).ids).reshape(-1, 5)


def stock_curve(ids):
    components = PCA(3).fit_transform(StandardScaler().fit_transform(ids[:, [0, 2, 3, 4]]))
    return np.abs(np.diff(components, axis=0)).sum(axis=1)


def objective(curve, points):
    parts = [curve[start:end] for start, end in pairwise([0, *points, len(curve)])]
    return sum(part.var() * len(part) + PENALTY for part in parts)


def pelt_agrees(curve, found, other):
    """Whether ruptures' Pelt sides with us, between the shared points around a difference."""
    disputed, shared = set(found) ^ set(other), {0, len(curve)} | (set(found) & set(other))
    start = max(point for point in shared if point < min(disputed))
    end = min(point for point in shared if point > max(disputed))
    points = ruptures.Pelt("l2", jump=1).fit(curve[start:end]).predict(pen=PENALTY)[:-1]
    return [start + point for point in points] == [point for point in found if start < point < end]


def equality(sources, args):
    detectors = {
        "KernelCPD": (len(sources), "pelt", lambda: ruptures.KernelCPD("linear")),
        "Binseg": (args.binseg, "binseg", lambda: ruptures.Binseg("l2", jump=1)),
        "Pelt": (args.pelt, "pelt", lambda: ruptures.Pelt("l2", jump=1)),
    }
    tally, reference = Counter(), build_tokenizer({}, "ruptures")
    for rank, source in enumerate(sources[: args.files]):
        try:
            piece = read_midi(source.data)
        except SymsegError:
            tally["unreadable"] += 1
            continue
        ours, _ = tokens = tokenize(piece)
        is_same = all(map(np.array_equal, tokens, reference(piece)))
        tally[f"reference engine's tokens and notes: {'equal' if is_same else 'WRONG'}"] += 1
        if not is_same:
            print(source.name, "reference engine")
        if repairs(source.data):
            tally["not compared: symusic reads other notes"] += 1
            continue
        try:
            ids = stock_ids(source.data)
        except RuntimeError:
            tally["given to MidiTok after our repair"] += 1
            ids = stock_ids(cut_midi(source.data, [0], [0])[0])
        if not np.array_equal(ours, ids):
            tally["tokens: WRONG"] += 1
            print(source.name, "tokens")
            continue
        tally["tokens: equal"] += 1
        curve = stock_curve(ids)
        for name, (count, search, detector) in detectors.items():
            if rank < count:
                found = change_points(novelty_curve(ours), search, PENALTY).tolist()
                wanted = detector().fit(curve).predict(pen=PENALTY)[:-1]
                excess = objective(curve, found) - objective(curve, wanted)
                verdict = "tie" if abs(excess) < 1e-6 else "ours lower" if excess < 0 else "WRONG"
                if verdict == "WRONG" and name == "KernelCPD" and pelt_agrees(curve, found, wanted):
                    verdict = "differs, and Pelt sides with us"
                tally[f"{name}: {'equal' if found == wanted else verdict}"] += 1
                if found != wanted:
                    print(source.name, name, verdict, f"{excess:.3g}", set(found) ^ set(wanted))
    print(*(f"{name}: {count}" for name, count in sorted(tally.items())), sep="\n")
    return any("WRONG" in name for name in tally)


@one_blas_thread()  # as in the commands, and since idle threads would count as CPU time
def speed(sources, args):
    def stock(data, pelt):
        curve = stock_curve(stock_ids(data))
        return [search.fit(curve).predict(pen=PENALTY) for search in (pelt, ruptures.Binseg("l2"))]

    def thesis(data):
        piece = read_midi(data)
        tokens = tokenize(piece)
        return [Detector(search, PENALTY).segment(piece, tokens) for search in SEARCHES]

    def method(name):
        segment = build_segmenter("sections", name)
        return lambda data: segment([read_midi(data)])

    runs = {
        "stock": lambda data: stock(data, ruptures.Pelt("l2")),
        "stock with KernelCPD": lambda data: stock(data, ruptures.KernelCPD("linear")),
        "pelt and binseg": thesis,
        "unsupervised": method("unsupervised"),
        "supervised": method("supervised"),
    }
    files = [source.data for source in sources[: args.files or 60] if is_plain(source.data)]
    seconds = {}
    for name, run in runs.items():
        for data in [min(files, key=len)] if "stock" in name else files:
            run(data)  # compiles or loads the kernels
        start = time.process_time()
        for data in files:
            run(data)
        seconds[name] = (time.process_time() - start) / len(files)
    print(f"{len(files)} files")
    for name, taken in seconds.items():
        ratios = [f"{seconds[other] / taken:7.1f}x {other}" for other in list(runs)[:2]]
        print(f"{name:22}{1000 * taken:8.1f} ms", *ratios)


def is_plain(data):
    try:
        return Score.from_midi(data).note_num() > 0
    except RuntimeError:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["equality", "speed"])
    parser.add_argument("midi")
    parser.add_argument("--files", type=int, help="at most so many")
    parser.add_argument("--pelt", type=int, default=12)
    parser.add_argument("--binseg", type=int, default=100)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    sources = sorted(find_sources([args.midi]), key=lambda source: source.name)
    random.Random(0).shuffle(sources)
    raise SystemExit({"equality": equality, "speed": speed}[args.check](sources, args))


if __name__ == "__main__":
    main()
