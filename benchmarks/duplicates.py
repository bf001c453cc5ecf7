"""Choose and score the rule that finds duplicates, on pairs of pieces with known answers.

    python benchmarks/duplicates.py essen-folksong-collection.tar.gz clean_midi.tar.gz

Lakh files are one song if they have one title, and Essen's tunes if they are one family. Half of
the songs choose the rule: the best mean recall among rules with few false alarms. The other half
score it. It prints the values for `DuplicateRule` in src/symseg/corpora/duplicates.py.
"""

import argparse
import re
import string
import zlib
from collections import Counter
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.corpora.duplicates import DuplicateRule, HeldOutTunes, Overlaps, tune_lines
from symseg.corpora.entry import Entry
from symseg.formats.kern.reader import read_kern
from symseg.formats.midi.reader import read_midi
from symseg.prepare.melody.choice import is_named, pitched_tracks

INTERVALS = (5, 6, 7, 8)
BY_CHANCE = (3, 4, 5, 6, 8, 10)
SHARES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
# Against a thousand test pieces, this costs at most one training piece in twenty.
MOST_FALSE_ALARMS = 50  # in a million pairs


class Song(NamedTuple):
    family: str
    entry: Entry


class Trial(NamedTuple):
    held_out: list[Song]
    queries: list[Song]


def essen_songs(archive):
    for name, data in sorted(read_members(archive, ["*.krn"])):
        try:
            tune = read_kern(decode(data))
        except SymsegError:
            continue
        yield Song((tune.id or name).rstrip(string.ascii_uppercase), Entry(name, tune.piece))


def lakh_songs(archive):
    for name, data in sorted(read_members(archive, ["*.mid"])):
        title = re.sub(r"(\.\d+)?\.mid$|\(.*?\)|\W", "", name.rpartition("/")[2].lower())
        try:
            yield Song(title, Entry(name, read_midi(data)))
        except SymsegError:
            continue


def melodies_alone(songs):
    """The tracks that are named as the melody, a fourth higher."""
    for family, entry in songs:
        named = [track for track in pitched_tracks(entry.piece) if is_named(entry.piece, track)]
        if len(named) == 1:
            piece = replace(entry.piece, pitch=entry.piece.pitch + 5)
            yield Song(family, Entry(entry.id, piece, melody_track=named[0]))


def slightly_changed(songs):
    """Each tune with one note in twenty moved by a tone."""
    generator = np.random.default_rng(0)
    for family, entry in songs:
        pitch = entry.piece.pitch.copy()
        moved = generator.choice(len(pitch), max(round(len(pitch) / 20), 1), replace=False)
        pitch[moved] += generator.choice([-2, 2], len(moved))
        yield Song(family, Entry(f"{entry.id} changed", replace(entry.piece, pitch=pitch)))


def trials(essen, lakh):
    one_of_each = list({song.family: song for song in essen}.values())
    return {
        "Lakh, two sequences of a song": Trial(lakh, lakh),
        "Lakh, a melody alone and another sequence": Trial(lakh, list(melodies_alone(lakh))),
        "Essen, two variants in a family": Trial(essen, essen),
        "Essen, one note in twenty changed": Trial(
            one_of_each, list(slightly_changed(one_of_each))
        ),
    }


def score(trial, intervals):
    """For each rule: recall in percent, false alarms in a million pairs, and the true pairs."""
    tunes = HeldOutTunes(((s.entry.id, s.entry) for s in trial.held_out), DuplicateRule(intervals))
    place = {name: index for index, name in enumerate(tunes.names)}
    families = np.array([song.family for song in trial.held_out])
    sizes = Counter(families.tolist())
    rows, true_pairs, pairs = [], 0, 0
    for query, (family, entry) in enumerate(trial.queries):
        true_pairs += sizes[family] - (entry.id in place)
        pairs += len(families) - (entry.id in place)
        for piece, figures, size in tunes.overlaps(tune_lines(entry)):
            row = [query * len(families) + piece, families[piece] == family, figures, size]
            kept = (piece != place.get(entry.id, -1)) & (figures > min(BY_CHANCE))
            rows.append(np.array(row)[:, kept])
    pair, is_true, figures, size = np.hstack(rows)
    for rule in map(DuplicateRule._make, product([intervals], BY_CHANCE, SHARES)):
        found = Overlaps(pair, figures, size).shares(rule) >= rule.least_share
        alarms, hits = (len(np.unique(pair[found & (is_true == truth)])) for truth in (0, 1))
        yield rule, (100 * hits / true_pairs, 1e6 * alarms / (pairs - true_pairs), true_pairs)


def half(songs, which):
    return [song for song in songs if zlib.crc32(song.family.encode()) // 10 % 2 == which]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    parser.add_argument("clean_midi")
    args = parser.parse_args()
    essen, lakh = list(essen_songs(args.kern_archive)), list(lakh_songs(args.clean_midi))
    scores = {}
    for trial, intervals in product(trials(half(essen, 0), half(lakh, 0)).values(), INTERVALS):
        for rule, figures in score(trial, intervals):
            scores.setdefault(rule, []).append(figures)
    allowed = [rule for rule in scores if np.max(scores[rule], axis=0)[1] <= MOST_FALSE_ALARMS]
    best = max(allowed, key=lambda rule: np.mean(scores[rule], axis=0)[0])
    print(best)
    for name, trial in trials(half(essen, 1), half(lakh, 1)).items():
        recall, alarms, pairs = dict(score(trial, best.intervals))[best]
        print(f"{name}: recall {recall:.1f}% of {pairs} pairs, {alarms:.0f} false in a million")


if __name__ == "__main__":
    main()
