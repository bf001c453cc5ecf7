from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tunes import (
    NOTES,
    every_format,
    kern,
    meta,
    meter,
    midi,
    midi_file,
    midi_track,
    notes_of,
    read,
)

from symseg.core.errors import SymsegError
from symseg.piece import Meter
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.tasks import view_for
from symseg.prepare.view import View

BASS = [(2 + bar * 3, 3, 43 + 7 * (bar % 2)) for bar in range(16)]
CHORDS = [(3 + beat, 1, pitch) for beat in range(45) for pitch in (79, 83, 86)]


def melody_of(name, content, track=None):
    return view_for("phrases", read(name, content).piece, track, name.endswith(".mid"))


def form(melody):
    piece = melody.piece
    return notes_of(piece), piece.bar_starts.tolist(), piece.meters, piece.key, piece.end


WRITTEN = form(melody_of("t.krn", kern()))


@pytest.mark.parametrize("name", every_format())
def test_methods_see_the_same_melody_in_every_format(name):
    assert form(melody_of(name, every_format()[name])) == WRITTEN
    assert WRITTEN[0] == NOTES


@pytest.mark.parametrize("pickup", ["silence", "meter", "hidden"])
@given(seed=st.none() | st.integers(0, 1000))
def test_played_midi_regains_its_written_rhythm_and_bars(pickup, seed):
    notes, *rest = form(melody_of("t.mid", midi(pickup, played=seed)))
    assert notes[:-1] == NOTES[:-1]  # nothing after the last note tells how long it should be
    assert tuple(rest[:3]) == WRITTEN[1:4]


def test_a_tune_that_starts_on_the_downbeat_gets_no_pickup():
    notes = [(time - 1, length, pitch) for time, length, pitch in NOTES[1:]]
    assert melody_of("t.mid", midi_file(midi_track(notes, [(0, meter(3))]))).piece.pickup == 0


def test_a_change_of_meter_gives_the_pickup_away():
    track = midi_track([(beat, 1, 60) for beat in range(11)], [(0, meter(3)), (7, meter(2))])
    assert melody_of("t.mid", midi_file(track)).piece.bar_starts.tolist() == [0, 1, 4, 7, 9]


def test_exact_tuplets_and_short_rests_pass_unchanged():
    notes = [
        (0, 1, 60),
        (1, 1 / 3, 62),
        (4 / 3, 1 / 3, 64),
        (5 / 3, 1 / 3, 65),
        (2, 1.875, 67),
        (4, 1, 60),
    ]
    piece = melody_of("t.mid", midi_file(midi_track(notes))).piece
    assert np.allclose(notes_of(piece), notes, atol=1e-3)


def test_on_its_own_grid_midi_without_a_meter_or_off_the_click_has_no_bars():
    free = [(time * 1.137 + 0.3, length, pitch) for time, length, pitch in NOTES]
    for track in (midi_track(NOTES), midi_track(free, [(0, meter(4))])):
        piece = view_for("phrases", read("t.mid", midi_file(track)).piece, None, True, "file").piece
        assert (len(piece), piece.meters, len(piece.bar_starts)) == (len(NOTES), (), 0)


def test_a_bar_that_a_repeat_sign_splits_is_joined():
    piece = melody_of("t.abc", "X:1\nM:3/4\nL:1/4\nK:C\nC|DEF|G2:|A|Bcd|e2|]").piece
    assert (piece.bar_starts.tolist(), piece.meters) == ([0, 1, 4, 7, 10], (Meter(0, 3, 4),))


def band(chords_name=b"Keys"):
    others = [
        midi_track(BASS, [(0, meta(3, b"Bass"))], channel=1),
        midi_track(CHORDS, [(0, meta(3, chords_name))], channel=2),
        midi_track([(beat, 0.5, 38) for beat in range(48)], channel=9),
    ]
    return midi(more_tracks=others)


def test_the_melody_is_chosen_over_bass_chords_and_drums():
    melody = melody_of("t.mid", band())
    assert (melody.choice, notes_of(melody.piece)) == ("track 1", NOTES)
    assert melody_of("t.mid", midi()).choice is None


@given(shift=st.integers(-12, 12))
def test_the_choice_doesnt_depend_on_the_key(shift):
    piece = read("t.mid", band()).piece
    assert extract_melody(View.whole(replace(piece, pitch=piece.pitch + shift), True)).track == 0


@pytest.mark.parametrize(
    ("track", "choice"),
    [(2, "track 2 (Bass)"), ("bass", "track 2 (Bass)"), ("3", "track 3 (Keys), top line")],
)
def test_the_user_can_name_or_number_the_track(track, choice):
    assert melody_of("t.mid", band(), track).choice == choice


def test_a_wrong_track_lists_the_right_ones():
    with pytest.raises(SymsegError, match=r"no track '5': track 1, track 2 \(Bass\), track 3"):
        melody_of("t.mid", band(), 5)


def test_the_top_line_leaves_out_notes_under_a_held_one():
    piano = [(0, 2, 72), (0.02, 0.5, 48), (0.5, 0.5, 55), (1.5, 0.5, 52), (2, 1.1, 74), (3, 1, 71)]
    assert melody_of("t.mid", midi_file(midi_track(piano))).piece.pitch.tolist() == [72, 74, 71]
