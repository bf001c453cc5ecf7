from dataclasses import replace
from weakref import WeakSet

import numpy as np
import pytest
from pianist import midi, notes, rubato

from symseg.corpora.asap_scores import Pairing
from symseg.corpora.entry import Entry
from symseg.corpora.section_names import CLASSICAL_NAMES
from symseg.formats.midi.reader import read_midi
from symseg.methods import Options, build_segmenter
from symseg.piece import Tempo
from symseg.prepare.tasks import view_for
from symseg.sections.bars import imitation
from symseg.sections.bars.model_files import load_model
from symseg.sections.bars.network import build_predictor
from symseg.sections.bars.sectioning import BarScores
from symseg.sections.bars.solo import in_two_hands, is_free_solo
from symseg.sections.methods import supervised
from symseg.sections.methods.supervised import SHIPPED

BEATS = np.arange(192.0)
SONATA = ("exposition", "development", "recapitulation")


def ternary():
    """A, B and A again, of 16 bars each."""
    theme, middle = notes(bars=16), notes(bars=16)[::-1].copy()
    middle[:, 2] += 5 + 2 * (middle[:, 0] % 2)
    middle[:, 1] = np.minimum(middle[:, 1], 1 + 2 * (middle[:, 0] % 4 == 0))
    return np.vstack(
        [part + np.array([64 * n, 0, 0, 0]) for n, part in enumerate([theme, middle, theme])]
    )


def played(rows):
    rows = rows.copy()
    rows[:, 0] += np.random.default_rng(0).uniform(0, 0.05, len(rows))
    rows[:, 3] = 0
    return read_midi(midi(rows, clock=rubato))


def tracked(rows):
    return view_for("sections", played(rows), played=True).piece


def test_only_a_keyboard_that_is_played_freely_is_a_free_solo():
    rows = notes()
    solo = tracked(rows)
    assert is_free_solo(solo)
    assert not is_free_solo(in_two_hands(solo))
    assert not is_free_solo(replace(solo, tempos=solo.tempos[:1]))
    assert not is_free_solo(replace(solo, onset=np.round(4 * solo.onset) / 4))
    melody = played(rows[rows[:, 3] == 0])
    assert not is_free_solo(replace(melody, tempos=tuple(Tempo(b, 90 + b) for b in BEATS)))


def test_the_hands_part_the_same_way_in_any_key():
    solo = tracked(notes())
    hands = in_two_hands(solo).track
    assert set(hands[solo.pitch < 50]) == {1}
    assert set(hands[solo.pitch > 70]) == {0}
    assert np.array_equal(in_two_hands(replace(solo, pitch=solo.pitch + 7)).track, hands)


def test_a_performance_gets_the_form_of_its_score():
    (found,) = build_segmenter("sections", "supervised")([solo := tracked(ternary())])
    for start in rubato(np.array([64, 128])):
        assert np.abs(solo.seconds_at(found.quarters) - start).min() < 0.1


def test_a_performance_that_is_no_sonata_gets_no_sonatas_names():
    (found,) = build_segmenter("sections", "supervised")([tracked(ternary())])
    assert set(found.names).isdisjoint(CLASSICAL_NAMES)


@pytest.mark.parametrize(("reprise", "names"), [(0, SONATA), (5, (None,) * 3)])
def test_a_played_sonata_form_needs_its_exposition_to_return(monkeypatch, reprise, names):
    def sure_of_sonata(model):
        def score(grid, _):
            part = np.minimum(np.arange(len(grid)) // 16, 2)
            classes = np.array([model.names.classes.index(name) for name in SONATA])
            lines = np.diff(part, prepend=0)[:, None] * np.full(2, 0.9)
            return BarScores(lines, np.eye(len(model.names.classes))[classes[part]])

        return score

    monkeypatch.setattr(supervised, "build_scorer", sure_of_sonata)
    rows = ternary()
    rows[rows[:, 0] >= 64, 2] += 1
    rows[rows[:, 0] >= 128, 2] += reprise - 1
    assert supervised.build(Options())([tracked(rows)])[0].names == names


def test_a_users_model_hears_a_performance_as_it_is():
    solo, options = tracked(ternary()), Options(model=SHIPPED)
    (own,) = build_segmenter("sections", "supervised", options)([solo])
    (plain,) = build_predictor(load_model(SHIPPED, "supervised"), options)([solo])
    assert own.confidence == pytest.approx(plain.confidence)


def test_imitating_learns_the_scores_boundaries_at_their_played_times(monkeypatch):
    score, piece = read_midi(midi(ternary())), played(ternary())
    numbers = ("", *(str(int(beat) % 4 + 1) for beat in BEATS))
    entry = Entry("take", piece, 2 * rubato(BEATS), reference_labels=numbers)
    pairing = Pairing(entry, "work", score, BEATS / 2, rubato(BEATS))
    teacher = load_model(SHIPPED, "supervised")
    monkeypatch.setattr(imitation, "_STRETCHES", (1.0,))
    model = imitation.imitate([pairing], teacher, replace(imitation.IMITATING, rounds=12))
    (wanted,) = build_predictor(teacher, Options())([score])
    solo = in_two_hands(tracked(ternary()))
    (found,) = build_predictor(model, Options())([solo])
    assert len(wanted.quarters) >= 2
    assert solo.seconds_at(found.quarters) == pytest.approx(rubato(wanted.quarters), abs=0.1)


def test_imitating_streams_the_first_three_performances_of_each_work(monkeypatch):
    score, piece = read_midi(midi(ternary())), played(ternary())
    numbers = ("", *(str(int(beat) % 4 + 1) for beat in BEATS))
    alive = WeakSet()

    def pairings():
        for take, work in enumerate("aaaab"):
            alive.add(entry := Entry(str(take), piece, 2 * rubato(BEATS), reference_labels=numbers))
            assert len(alive) <= 2
            yield Pairing(entry, work, score, BEATS / 2, rubato(BEATS))

    monkeypatch.setattr(imitation, "train_model", lambda lessons, *_: [x.id for x in lessons])
    met = imitation.imitate(pairings(), load_model(SHIPPED, "supervised"))
    assert met == [f"{take}#{bars}" for take in "0124" for bars in "01"]
