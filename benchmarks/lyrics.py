"""Count the phrases that start inside a word, with and without the step that moves them.

Usage: python benchmarks/lyrics.py PATH... [--split validation]

A start counts if its note has a word's later syllable, or has none and follows a sung note with no
rest. Where karaoke lines are marked, it also gives the strict F against those, which the step
doesn't read. `--split` keeps one split of Lakh's songs. For MIDI, it checks the way from each
phrase to its notes in symusic.
"""

import argparse
from collections import Counter
from itertools import compress

import numpy as np
from symusic import Score

from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import SymsegError
from symseg.corpora.catalog.lakh_lines import song_split
from symseg.formats.documents import find_documents
from symseg.piece import EPSILON
from symseg.prepare.melody.sung import is_near, nearest
from symseg.prepare.music import from_document
from symseg.prepare.words import SungText
from symseg.results.result import describe


def count_starts(music, found):
    """By the syllables as they are read, and not by the step's own idea of a word."""
    view, counts = music.view, Counter()
    singers = {None, view.track, *(turn.track for turn in view.turns)}
    words = [word for word in view.lyrics() if word.track in singers]
    times = np.array([word.quarter for word in words])
    if not words or (view.played and is_near(times, view.struck).mean() < 0.9):
        return counts
    notes, own = view.piece.note_at(found.quarters), nearest(times, view.struck)
    if not view.played:  # a syllable may stand under a tied note, or under another singer's
        own = view.struck.searchsorted(times + EPSILON) - 1
        is_own = view.file.track[view.notes[own]] == [word.track for word in words]
        words, own = list(compress(words, is_own)), own[is_own]
    later = own[[not word.starts_word for word in words]]
    is_tied_on = np.isin(notes - 1, own) & (view.piece.rest_before[notes] == 0)
    counts.update(pieces=1, starts=len(notes), syllable=np.isin(notes, later).sum())
    counts.update(melisma=(is_tied_on & ~np.isin(notes, own)).sum())
    lines = np.setdiff1d(own[[word.starts_line for word in words]], own[0])
    if len(lines) >= 4:
        counts.update(hits=np.isin(notes, lines).sum(), compared=len(notes) + len(lines))
    return counts


def reaches_symusic(result, data):
    """Whether every phrase gets all its notes, each from a track with its part's program."""
    score, view = Score.from_midi(data), result.music.view
    sounds, found = view.file.by_program(), result.symusic_notes(score)
    for track in score.tracks:  # the notes that were found are the score's own, and change too
        for note in track.notes:
            note.velocity = -1 if track.is_drum else track.program
    for segment, phrase in zip(result.segments, found, strict=True):
        notes = view.notes[segment.start.note : segment.last_note + 1]
        programs = [sounds.tracks[track].program for track in sounds.track[notes]]
        wanted = zip(
            np.round(sounds.onset[notes] * score.tpq), sounds.pitch[notes], programs, strict=True
        )
        if [(note.time, note.pitch, note.velocity) for note in phrase] != list(wanted):
            return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--split")
    args = parser.parse_args()
    method = ChosenMethod("phrases", DEFAULT_METHOD, None, 0.0)
    totals, reached = {"before": Counter(), "after": Counter()}, []
    for document in find_documents(args.paths):
        if args.split and song_split(document.name) != args.split:
            continue
        try:
            music = from_document(document).for_task("phrases")
        except SymsegError:
            continue
        hearing = music.hearing("phrases")
        before = hearing.fold(method([hearing.heard.piece])[0])
        after = SungText(music.view).between_words(before)
        totals["before"].update(count_starts(music, before))
        totals["after"].update(count_starts(music, after))
        if document.format == "midi":
            try:
                result = describe(music, "phrases", after)
                reached.append(reaches_symusic(result, document.source.data))
            except RuntimeError:  # symusic can't read it
                continue
    for name, n in totals.items():
        lines = f", F {200 * n['hits'] / n['compared']:.1f}" if n["compared"] else ""
        print(
            f"{name}: of {n['starts']} starts in {n['pieces']} pieces, {n['syllable']} on a later "
            f"syllable and {n['melisma']} in a melisma{lines}"
        )
    if reached:
        print(
            f"every phrase reaches its notes in symusic in {sum(reached)} of {len(reached)} files"
        )


if __name__ == "__main__":
    main()
