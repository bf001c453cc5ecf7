from dataclasses import replace
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from symseg.methods import build_segmenter
from symseg.phrases.learned.design import SMALL
from symseg.phrases.learned.echoes import find_echoes
from symseg.phrases.learned.groups import find_groups
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.melody_cues import melody_cues, song_context
from symseg.phrases.learned.repeats import find_repeats
from symseg.phrases.learned.span_scores import head_count, head_gradient, score_spans
from symseg.phrases.learned.spans import find_spans
from symseg.piece import Track
from symseg.prepare.tasks import view_for


@given(st.integers(0, 10**6), st.integers(30, 5000))
def test_a_repeat_is_noticed_however_far_back_it_lies(seed, distance):
    notes = np.random.default_rng(seed).permutation(distance + 40)
    notes[distance + 5 : distance + 30] = notes[5:30]
    heard = np.flatnonzero(find_echoes(notes[None], np.zeros(len(notes))).any(axis=1))
    np.testing.assert_array_equal(heard, np.union1d(np.r_[5:31], np.r_[5:31] + distance))


@given(st.integers(0, 10**6), st.integers(1, 24))
def test_likeness_fades_with_the_distance_from_the_place(seed, count):
    views = np.random.default_rng(seed).integers(3, size=(3, count))
    after, before = np.zeros((2, 3, count + 1, count + 1))
    for one, other in zip(*np.nonzero(1 - np.eye(count + 1)), strict=True):
        for step in range(count - max(one, other)):
            after[:, one, other] += 0.77**step * (views[:, one + step] == views[:, other + step])
        for step in range(min(one, other)):
            same = views[:, one - 1 - step] == views[:, other - 1 - step]
            before[:, one, other] += 0.77**step * same
    ending, after, before = before[:, :-1, -1], after[:, :-1, :-1], before[:, :-1, :-1]
    contrast = (after - before).mean(axis=0)
    rows = [after.max(2), before.max(2), after[:, 0], ending, contrast.max(1), -contrast.min(1)]
    repeats = find_repeats(views)
    np.testing.assert_allclose(repeats.rows, 0.23 * np.vstack(rows), atol=1e-5)
    np.testing.assert_allclose(repeats.pairs, 0.23 * (after + before).mean(axis=0) / 2, atol=1e-5)


@given(st.integers(0, 10**6), st.integers(1, 600), st.floats(-30, 10))
def test_the_scout_keeps_the_likeliest_units_and_leaves_no_long_gap(seed, count, mean):
    odds = np.random.default_rng(seed).normal(mean, 3, count).astype(np.float32)
    edges, ends, _ = find_groups(odds)
    assert ends.tolist() == [[first, end - 1] for first, end in pairwise(edges)]
    assert (edges[0], edges[-1]) == (0, count) and np.diff(edges).max() < 32
    assert set(np.argsort(odds)[-20:]) <= set(edges)
    assert len(edges) <= 22 + 0.37 * count


@given(st.integers(0, 10**6), st.integers(1, 30))
def test_the_gradient_of_the_scores_is_their_slope(compose, seed, phrases):
    generator = np.random.default_rng(seed)
    elapsed = hear(compose(seed, phrases).piece).elapsed
    edges, *_ = find_groups(generator.normal(size=len(elapsed) - 1).astype(np.float32))
    spans = find_spans(elapsed[edges], SMALL.most_groups, edges)
    count = len(spans.twin)
    heads, step = generator.normal(size=(2, count, head_count(SMALL))).astype(np.float32)
    by_score, by_bonus = generator.normal(size=spans.twin.shape), generator.normal(size=count)

    def total(size):
        scores, links = score_spans(SMALL, heads + np.float32(size) * step, spans)
        return np.sum(by_score * np.nan_to_num(scores, neginf=0)) + by_bonus @ links.bonus

    slope = np.sum(head_gradient(SMALL, heads, spans, by_score, by_bonus) * step)
    np.testing.assert_allclose(slope, (total(0.01) - total(-0.01)) / 0.02, rtol=1e-3, atol=0.05)


def test_a_solos_phrase_may_have_far_more_than_48_notes(compose):
    run = [0.5] * 71
    piece = compose(0, 4, rhythms=[[*run, 12.5]]).piece
    solo = replace(piece, duration=np.minimum(piece.duration, 0.5))
    (result,) = build_segmenter("phrases", "supervised")([solo])
    assert np.diff(solo.note_at(result.quarters), prepend=0).max() > 48


def test_the_accompaniment_is_heard_in_any_key(compose, movement):
    tune, band = compose(0, 8).piece, movement(0, 4).piece
    parts = {
        name: np.append(getattr(tune, name), getattr(band, name) + shift)
        for name, shift in {
            "onset": 1,
            "duration": 0,
            "pitch": 0,
            "velocity": 0,
            "track": 1,
        }.items()
    }
    song = replace(tune, **parts, tracks=(Track(),) * 3).only(np.argsort(parts["onset"]))
    higher = replace(song, pitch=song.pitch + 5)
    lines = [view_for("phrases", piece, 1).piece for piece in (tune, song, higher)]
    alone, joined, moved = build_segmenter("phrases", "supervised")(lines)
    np.testing.assert_allclose(joined.confidence, moved.confidence, atol=1e-5)
    assert joined.confidence.tolist() != alone.confidence.tolist()


def test_a_note_is_told_how_long_the_silence_before_it_was(compose):
    piece = compose(0, 4, rhythms=[[1.0] * 8]).piece
    held = np.where(np.arange(len(piece)) == 5, 0.25, 1.0)
    played = replace(piece, duration=np.ones(len(piece)), held=held)
    melody = hear(played)
    context = song_context(played, melody)
    silences = melody_cues(melody, context).units[:, -8:]
    assert np.flatnonzero(silences.any(axis=1)).tolist() == [6]
    np.testing.assert_allclose(silences[6, :3], [1, 1 + np.log2(0.75), 0], atol=1e-6)
    assert not melody_cues(melody, context, ["rests"]).units[:, -8:].any()
