import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pianist import midi, notes, rubato

from symseg.core.errors import SymsegError
from symseg.formats.midi.cutting import cut_midi
from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.regridding import regrid_midi
from symseg.prepare.grid import doubt, network, passage
from symseg.prepare.grid.fit import line_contrast, on_grid
from symseg.prepare.grid.laying import beats_of, lay_bars
from symseg.prepare.grid.steadiness import find_tick
from symseg.prepare.tasks import view_for
from symseg.prepare.view import View


def barred(data):
    return view_for("sections", read_midi(data), played=True)


def lines_in_seconds(view):
    return view.file.seconds_at(view.to_file(view.piece.bar_starts))


def share_found(wanted, found):
    return np.mean(np.abs(wanted[:, None] - found).min(axis=1) < 0.07)


@pytest.mark.parametrize("beats", [3, 4])
def test_a_good_grid_is_left_alone_and_never_reaches_the_network(beats, monkeypatch):
    monkeypatch.setattr(network, "forward", None)
    view = barred(midi(notes(beats), (beats, 4)))
    assert (view.grid, view.piece) == ("file", view.file)


def test_a_syncopated_bass_is_settled_without_the_tracker(monkeypatch):
    rows = notes()
    pushed = rows[(rows[:, 1] == 4) & (rows[:, 0] > 0)] + np.array([-0.5, 0, 7, 0])
    rows[rows[:, 1] == 4, 1] = 2
    piece = read_midi(midi(np.vstack([rows, pushed])))
    assert line_contrast(piece, piece.bar_starts) < 0.8
    monkeypatch.setattr(doubt, "track_quickly", None)
    assert view_for("sections", piece, played=True).grid == "file"


def test_loose_playing_that_keeps_to_the_bars_keeps_them():
    rows = notes(bars=32)
    rows[:, 0] += np.random.default_rng(0).uniform(0, 0.3, len(rows)) * (rows[:, 0] % 4 > 0)
    piece = read_midi(midi(rows))
    assert on_grid(piece) < 0.4
    assert view_for("sections", piece, played=True).grid == "file"


@pytest.mark.parametrize("late", [0.1, 1 / 3, 4 / 3])
def test_bar_lines_that_no_note_falls_on_give_way(late):
    view = barred(midi(notes(bars=32), clock=lambda beats: (beats + late) / 2))
    assert lines_in_seconds(view)[-31:] == pytest.approx(
        (4 * np.arange(1, 32) + late) / 2, abs=0.02
    )


@pytest.mark.parametrize(("beats", "pickup"), [(4, 1), (4, 2), (3, 1)])
def test_a_hidden_pickup_in_two_tracks_moves_only_the_bars(beats, pickup):
    view = barred(midi(notes(beats, pickup=pickup), (beats, 4)))
    assert view.grid == "moved"
    assert view.piece.bar_starts.tolist() == [0, *range(pickup, 24 * beats, beats)]
    assert (view.piece.pickup, view.piece.meters) == (pickup, view.file.meters)
    assert np.array_equal(view.piece.onset, view.file.onset)


@pytest.mark.parametrize(("beats", "signature"), [(5, None), (3, None), (3, (4, 4)), (4, (1, 4))])
def test_a_false_or_missing_signature_is_replaced(beats, signature):
    view = barred(midi(notes(beats), signature))
    assert view.piece.bar_starts.tolist() == list(range(0, 24 * beats, beats))
    assert view.piece.meters == ((0, beats, 4),)


@pytest.mark.parametrize("beats", [3, 4])
def test_live_playing_gets_its_bars(beats):
    view = barred(midi(notes(beats), clock=rubato))
    assert view.grid == "tracked"
    assert view.piece.meters == ((0, beats, 4),)
    assert share_found(rubato(beats * np.arange(24)), lines_in_seconds(view)) == 1


def test_playing_at_the_files_tempo_but_off_its_beats_gets_even_bars():
    view = barred(midi(notes(), clock=lambda beats: 0.6 * (beats + 0.37), tempo=100))
    downbeat_notes = view.piece.onset[view.piece.duration > 3][::2]
    assert downbeat_notes == pytest.approx(view.piece.bar_starts[1:], abs=0.01)


@pytest.fixture
def seconds_heard(monkeypatch):
    heard, hear = [], passage.hear

    def listen(sounds, frames, thoroughly):
        heard.append(sounds.onset[-1] - sounds.onset[0])
        return hear(sounds, frames, thoroughly)

    monkeypatch.setattr(passage, "hear", listen)
    return heard


@pytest.mark.parametrize(("beats", "period"), [(3, 0.571), (4, 0.653)])
def test_a_misstated_tempo_is_found_from_excerpts(beats, period, seconds_heard):
    view = barred(midi(notes(beats, bars=64), clock=lambda beats: 0.9 + period * beats))
    assert view.piece.meters == ((0, beats, 4),)
    assert lines_in_seconds(view)[1:65] == pytest.approx(
        0.9 + period * beats * np.arange(64), abs=0.01
    )
    assert sum(seconds_heard) <= 32


@pytest.mark.parametrize(
    "clock",
    [
        lambda beats: 0.61 * beats + 0.09 * np.maximum(beats - 160, 0),
        lambda beats: 0.61 * (beats + 0.5 * (beats >= 96)),
    ],
    ids=["a slower ending", "half a beat's pause"],
)
def test_a_tempo_that_breaks_is_followed_throughout(clock):
    view = barred(midi(notes(bars=48), clock=clock))
    assert share_found(clock(4.0 * np.arange(48)), lines_in_seconds(view)) == 1


def test_the_tick_is_exact_enough_for_a_whole_piece_and_chance_has_none():
    random = np.random.default_rng(0)
    for tick, count in zip(random.uniform(0.15, 0.6, 20), range(400, 1400, 50), strict=True):
        onset = np.sort(tick * random.integers(count, size=count) + random.normal(0, 0.01, count))
        found = find_tick(onset, np.ptp(onset))
        assert count * abs(found * round(tick / found) - tick) < 0.03
        onset = np.sort(random.uniform(0, tick * count, count))
        assert find_tick(onset, np.ptp(onset)) is None


def test_bars_of_one_beat_earn_no_trust():
    rows = notes(bars=40)
    rows[:, 0] += 0.5 * (rows[:, 0] >= 80)
    view = barred(midi(rows, (1, 4), tempo=100))
    assert np.median(np.diff(lines_in_seconds(view))) == pytest.approx(2.4)


def test_a_score_and_a_few_notes_are_trusted():
    assert view_for("sections", read_midi(midi(notes(), clock=rubato))).grid == "file"
    assert barred(midi(notes(bars=2), clock=rubato)).grid == "file"


def test_hours_of_silence_are_refused_before_they_are_heard():
    data = midi(notes(), clock=lambda beats: rubato(beats) + 20_000 * (beats > 50))
    with pytest.raises(SymsegError, match="seconds to track"):
        barred(data)


def smpte(frames, ticks):
    tempo = b"\x00\xff\x51\x03\x0f\x42\x40"
    track = tempo + b"\x00\x90\x3c\x40\x64\x80\x3c\x00" * 4 + b"\x00\xff\x2f\x00"
    header = struct.pack(">4sIHHbB", b"MThd", 6, 0, 1, -frames, ticks)
    return header + struct.pack(">4sI", b"MTrk", len(track)) + track


@pytest.mark.parametrize(
    ("frames", "ticks", "speed"), [(25, 40, 1000), (25, 5, 125), (29, 80, 2397.602), (24, 4, 96)]
)
def test_smpte_ticks_are_seconds_whatever_the_tempo_says(frames, ticks, speed):
    data = smpte(frames, ticks)
    piece = read_midi(data)
    assert piece.seconds_at(piece.onset) == pytest.approx(100 * np.arange(4) / speed, abs=1e-5)
    half = read_midi(cut_midi(data, *[[0, piece.onset[2]]] * 2)[1])
    assert half.seconds_at(half.onset) == pytest.approx([0, 100 / speed], abs=1e-5)


@given(
    st.floats(0, 9),
    st.lists(st.floats(0.2, 3), min_size=1, max_size=30),
    st.sets(st.integers(0, 30)),
)
def test_any_beats_give_a_copy_that_sounds_the_same_and_has_them(start, gaps, downbeats):
    data = midi(notes(bars=6), clock=rubato)
    piece, beats = read_midi(data), np.cumsum([start, *gaps])
    downbeats = np.array(sorted(index for index in downbeats if index < len(beats)), int)
    view = lay_bars(View.whole(piece, True), beats, downbeats, "given")
    copy = read_midi(regrid_midi(data, view.piece, view.grid_from_file))
    for same in (view.piece, copy):
        assert sorted(same.pitch) == sorted(piece.pitch)
        assert same.seconds_at(same.onset) == pytest.approx(piece.onset / 2, abs=0.002)
    inside = (beats > beats[0]) & (beats < piece.end - 0.1)
    lines = beats[downbeats[inside[downbeats]]]
    for wanted, found in ((beats[inside], beats_of(view)[0]), (lines, copy.bar_starts)):
        assert np.all(np.abs(wanted[:, None] / 2 - copy.seconds_at(found)).min(axis=1) < 0.002)
