"""Score the beat tracker and the judging of grids, and choose the decoder's costs.

    python benchmarks/beats.py WORK tracker     beat and downbeat F on ASAP and POP909
    python benchmarks/beats.py WORK costs       the values for `Costs`, always from validation
    python benchmarks/beats.py WORK grids       how often a grid is replaced, and sections' F
    python benchmarks/beats.py WORK agreement --asap asap.tar.gz
    python benchmarks/beats.py WORK names --split train

WORK is the workflow's results/work, after a run with config/benchmark.yaml. `agreement` compares
the sections of each ASAP performance with those of its score. `names` counts the performances that
get a sonata's names.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from symseg.corpora.asap_scores import with_scores
from symseg.corpora.corpus import load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.retiming import annotated_pulse
from symseg.corpora.section_names import CLASSICAL_NAMES
from symseg.corpora.store import read_corpus
from symseg.evaluation import metrics
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.formats.labels.beat_files import GivenBeats
from symseg.methods import Segmenter, build_segmenter
from symseg.piece import Floats
from symseg.prepare.grid.decoding import Costs
from symseg.prepare.grid.pulse import Pulse, as_segmentation
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.sounds import Sounds
from symseg.prepare.grid.tracker import Tracking, track, track_throughout
from symseg.prepare.tasks import view_for
from symseg.prepare.view import FILE_GRID, View
from symseg.segmentation import Segmentation

BEAT_CORPORA = ("asap", "pop909")
BEAT_CHOICES = {
    "beat_bonus": (0.3, 0.8, 1.3),
    "downbeat_bonus": (0.0, 2.0, 4.0),
    "period": (0.0, 0.25, 0.5),
    "usual_period": (0.0, 0.5, 1.0),
    "phase": (0.0, 0.12, 0.25),
    "tempo_change": (6.0, 9.0, 14.0),
}
BAR_CHOICES = {
    "counter": (0.0, 0.4, 0.6, 1.0),
    "meter": (0.05, 0.1, 0.2),
    # Cheaper changes find a few more downbeats, but uneven bars give worse sections.
    "meter_change": (16.0, 32.0),
    "short_bar": (16.0, 32.0),
}
MOST_PERFORMANCES = 4
LEAST_GAIN = 0.3  # points of F; the validation splits can't tell less


def entries(args: argparse.Namespace, task: str, corpus: str) -> list[Entry]:
    return list(read_corpus(args.work / task / corpus / "corpus.parquet", [args.split]))


def f_score(convention: str, comparisons: Iterable[Comparison]) -> float:
    rule = CONVENTIONS[convention]
    return round(float(rule.average(np.array(list(map(rule.counts, comparisons))))[2]), 1)


def beat_scores(pulses: Iterable[tuple[Entry, Pulse]]) -> list[float]:
    comparisons = []
    for entry, pulse in pulses:
        found = as_segmentation(quarters_at(entry.piece, pulse.seconds), pulse.numbers)
        comparisons.append(Comparison(entry.piece, found, entry.levels[entry.level]))
    return [f_score(convention, comparisons) for convention in ("beat", "downbeat")]


def hear(args: argparse.Namespace, corpus: str) -> list[tuple[Entry, Tracking]]:
    """A few performances of each work, since one of them makes up half of ASAP's validation."""
    works = groupby(entries(args, "beats", corpus), lambda entry: entry.id.rsplit("/", 1)[0])
    chosen = (entry for _, own in works for entry in islice(own, MOST_PERFORMANCES))
    return [(entry, track_throughout(Sounds.of(entry.piece))) for entry in chosen]


def tracker(args: argparse.Namespace) -> None:
    for corpus in BEAT_CORPORA:
        pulses, paces = [], []
        for entry in entries(args, "beats", corpus):
            began = time.process_time()
            pulses.append((entry, track(entry.piece).pulse()))
            paces.append(
                300 * (time.process_time() - began) / entry.piece.seconds_at(entry.piece.onset)[-1]
            )
        beat, downbeat = beat_scores(pulses)
        pace = "median {:.3f} s, 95% within {:.3f} s".format(*np.percentile(paces, [50, 95]))
        print(f"{corpus}: {len(pulses)} pieces, {beat=}, {downbeat=}; for 5 minutes, {pace}")


def costs(args: argparse.Namespace) -> None:
    """From the middle of each range, one cost at a time: first for the beats, then for the bars."""
    args.split = "validation"
    corpora = [hear(args, corpus) for corpus in BEAT_CORPORA]
    choices = BEAT_CHOICES | BAR_CHOICES
    best = Costs(**{name: values[(len(values) - 1) // 2] for name, values in choices.items()})
    beats_of = cache(Tracking.beats)

    @cache
    def mean_f(option: Costs, for_bars: bool) -> float:
        def pulse(tracking: Tracking) -> Pulse:
            beats = beats_of(tracking, option._replace(**dict.fromkeys(BAR_CHOICES, 0.0)))
            if not for_bars:
                return Pulse(beats, np.ones(len(beats), int))
            return Pulse(beats, tracking.numbering(beats).numbers(option))

        found = [[(entry, pulse(own)) for entry, own in heard] for heard in corpora]
        return float(np.mean([beat_scores(pulses)[for_bars] for pulses in found]))

    for name, values in choices.items():
        options = [best._replace(**{name: value}) for value in values]
        scores = {option: mean_f(option, name in BAR_CHOICES) for option in options}
        print(name, dict(zip(values, np.round(list(scores.values()), 1).tolist(), strict=True)))
        if max(scores.values()) >= scores[best] + LEAST_GAIN:
            best = max(options, key=scores.__getitem__)
    print(best)


def sections_in(view: View, segment: Segmenter) -> Floats:
    return view.to_file(segment([view.piece])[0].quarters)


def grids(args: argparse.Namespace) -> None:
    segment = build_segmenter("sections", "supervised")
    for corpus in ("slms", "pop909", "pop909_files"):
        protocol = load_corpus(corpus).tasks["sections"]
        assert protocol
        pieces = entries(args, "sections", corpus)
        for group in sorted({entry.group for entry in pieces}):
            chosen: Counter[str] = Counter()
            comparisons: dict[str | None, list[Comparison]] = {FILE_GRID: [], None: []}
            for entry in (entry for entry in pieces if entry.group == group):
                for grid, compared in comparisons.items():
                    view = view_for("sections", entry.piece, played=True, grid=grid)
                    found, wanted = (
                        Segmentation(sections_in(view, segment)),
                        entry.levels[entry.level],
                    )
                    compared.append(Comparison(entry.piece, found, wanted, margin=protocol.margin))
                chosen[view.grid] += 1
            name = protocol.conventions[0]
            trusted, judged = (f_score(name, compared) for compared in comparisons.values())
            print(f"{corpus} {group}: {dict(chosen)}; {name} F {trusted=}, {judged=}")


def agreement(args: argparse.Namespace) -> None:
    segment = build_segmenter("sections", "supervised")
    found: dict[str, list[Floats]] = {"trusted": [], "judged": [], "annotated": []}
    wanted = []
    for pairing in with_scores(entries(args, "beats", "asap"), args.asap):
        piece, pulse = pairing.performance.piece, annotated_pulse(pairing.performance)
        wanted.append(pairing.as_played(sections_in(View.whole(pairing.score), segment)))
        given = GivenBeats(pulse.seconds, np.flatnonzero(pulse.numbers == 1))
        for answers, grid in zip(found.values(), (FILE_GRID, None, given), strict=True):
            view = view_for("sections", piece, played=True, grid=grid)
            answers.append(piece.seconds_at(sections_in(view, segment)))
    scores = {
        name: round(float(metrics.strict(metrics.count_songs(answers, wanted, 3.0))[2]), 1)
        for name, answers in found.items()
    }
    print(f"{len(wanted)} performances; pooled F within 3 s: {scores}")


def names(args: argparse.Namespace) -> None:
    segment = build_segmenter("sections", "supervised")
    works = groupby(entries(args, "beats", "asap"), lambda entry: entry.id.rsplit("/", 1)[0])
    counts: Counter[tuple[str, str]] = Counter()
    for work, own in works:
        for entry in islice(own, 2):
            (found,) = segment([view_for("sections", entry.piece, played=True).piece])
            is_named = not set(CLASSICAL_NAMES).isdisjoint(found.names or ())
            counts["sonata" if "Sonata" in work else "other", "named" if is_named else "not"] += 1
    print(dict(sorted(counts.items())))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tracker, costs, grids, agreement, names)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--split", default="test")
    parser.add_argument("--asap", type=Path)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
