import struct

import numpy as np
import pytest
from band import band_midi
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError, UnreadableError
from symseg.formats.midi.reader import read_midi
from symseg.piece import Key, Meter

END = b"\x00\xff\x2f\x00"
QUARTER = b"\x00\x90\x3c\x40\x60\x80\x3c\x00"


def midi(*tracks, kind=1, division=96, declared=None):
    header = struct.pack(">4sIHHH", b"MThd", 6, kind, declared or len(tracks), division)
    return header + b"".join(struct.pack(">4sI", b"MTrk", len(t) + 4) + t + END for t in tracks)


def meter(numerator, power=2, delta=0):
    return bytes([delta, 0xFF, 0x58, 4, numerator, power, 24, 8])


def test_notes_tempo_and_key():
    tempo, key = b"\x00\xff\x51\x03\x0f\x42\x40", b"\x00\xff\x59\x02\xff\x01"
    piece = read_midi(midi(tempo + key, b"\x00\xc0\x28" + QUARTER * 3))
    assert piece.onset.tolist() == [0, 1, 2]
    assert (piece.end, piece.key, piece.tracks[piece.track[0]].program) == (3, Key(2, True), 40)
    assert piece.seconds_at(piece.onset).tolist() == [0, 1, 2]


def test_without_a_signature_bars_are_in_four_and_the_meter_is_unknown():
    piece = read_midi(midi(QUARTER * 9))
    assert (piece.bar_starts.tolist(), piece.meters) == ([0, 4, 8], ())


def test_each_signature_starts_a_bar():
    piece = read_midi(midi(meter(4) + QUARTER * 6 + meter(3) + QUARTER * 4))
    assert piece.bar_starts.tolist() == [0, 4, 6, 9]


def test_a_late_copy_of_a_signature_and_an_empty_one_move_no_bar():
    piece = read_midi(midi(meter(3) + meter(3, delta=2) + meter(0, delta=94), QUARTER * 7))
    assert (piece.bar_starts.tolist(), piece.meters) == ([0, 3, 6], (Meter(0, 3, 4),))


@pytest.mark.parametrize(("kind", "onsets"), [(1, [0, 0, 1, 1]), (2, [0, 1, 2, 3])])
def test_tracks_play_together_and_patterns_in_turn(kind, onsets):
    assert read_midi(midi(QUARTER * 2, QUARTER * 2, kind=kind)).onset.tolist() == onsets


def test_riff_wrapper_alien_chunks_and_padding():
    plain = midi(QUARTER * 2)
    alien = plain[:14] + b"XFIH\0\0\0\x02ab" + plain[14:] + b"\x1a" * 20
    riff = b"RIFF\0\0\0\0RMIDINFO\x01\0\0\0x\0data" + struct.pack("<I", len(plain)) + plain
    assert [len(read_midi(data)) for data in (alien, riff)] == [2, 2]


@pytest.mark.parametrize("sysex", [b"\x00\xf0\x02\x7e\xf7", b"\x00\xf0\x02\xff\xf7"])
def test_running_status_survives_a_sysex_message(sysex):
    track = b"\x00\x90\x3c\x40\x60\x3c\x00" + sysex + b"\x00\x3e\x40\x60\x3e\x00"
    assert read_midi(midi(track)).pitch.tolist() == [60, 62]


def test_an_oversized_velocity_is_the_loudest():
    assert read_midi(midi(QUARTER.replace(b"\x40", b"\xa0"))).velocity.tolist() == [127]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "not a MIDI file"),
        (midi(QUARTER, declared=2), "1 of its 2 tracks"),
        (midi(QUARTER)[:-3], "lacks 3 bytes"),
        (midi(QUARTER + b"\x00\xff\x01\x7f"), "ends inside an event"),
        (midi(QUARTER, division=0xE700), "SMPTE"),
        (midi(QUARTER, division=0), "0 ticks"),
        (midi(meter(4)), "no notes"),
    ],
)
def test_the_cause_is_named(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_midi(data)


def test_a_tiny_file_with_millions_of_bars_is_refused():
    with pytest.raises(SymsegError, match="bars"):
        read_midi(midi(b"\xff\xff\xff\x7f" + QUARTER[1:], division=1))


def test_reading_gives_up_on_too_many_events(monkeypatch):
    monkeypatch.setattr("symseg.formats.midi.events.MAX_MIDI_EVENTS", 10)
    with pytest.raises(SymsegError, match="10 events"):
        read_midi(midi(QUARTER * 6))


SONG = band_midi(form="A")


@given(st.integers(0, len(SONG) - 1))
def test_no_truncated_file_passes_for_whole(size):
    with pytest.raises(UnreadableError):
        read_midi(SONG[:size])


@given(st.integers(0, len(SONG) - 1), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_sound_piece_or_a_clear_error(place, junk):
    try:
        piece = read_midi(SONG[:place] + junk + SONG[place + len(junk) :])
    except SymsegError:
        return
    assert (np.diff(piece.onset) >= 0).all()
    assert 0 <= piece.pitch.min() <= piece.pitch.max() < 128
    assert piece.bar_starts[0] == 0
