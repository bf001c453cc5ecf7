import struct

import numpy as np
import pytest
import symusic
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.corpora.store import read_corpus, write_corpus
from symseg.formats.midi.cutting import cut_midi
from symseg.formats.midi.marking import mark_midi
from symseg.formats.midi.reader import read_marked_midi, read_midi
from symseg.formats.midi.symusic_score import piece_from_symusic
from symseg.formats.midi.texts import read_words
from symseg.prepare.melody.choice import describe_track
from symseg.prepare.melody.route import choose_track

QUARTER = 48
GS_RESET, XG_ON = "41 10 42 12 40 00 7f 00 41", "43 10 4c 00 00 7e 00"


def number(value):
    return (number_before(value >> 7) if value > 127 else b"") + bytes([value & 127])


def number_before(value):
    return bytes(byte | 128 for byte in number(value))


def midi(*tracks, kind=1):
    """Each track is a list of (quarter, message). Events at one time keep their order."""
    data = struct.pack(">4sIHHH", b"MThd", 6, kind, len(tracks), QUARTER)
    for track in tracks:
        body, now = b"", 0
        for quarter, message in sorted(track, key=lambda event: event[0]):
            body += number(round(quarter * QUARTER) - now) + bytes(message)
            now = round(quarter * QUARTER)
        data += struct.pack(">4sI", b"MTrk", len(body) + 4) + body + b"\0\xff\x2f\0"
    return data


def play(*notes, channel=0):
    """Notes are (start, length, pitch). A length of None leaves out the note-off."""
    events = []
    for start, length, pitch in notes:
        events.append((start, [0x90 | channel, pitch, 70]))
        if length is not None:
            events.append((start + length, [0x80 | channel, pitch, 0]))
    return events


def scale(start=0, count=4, channel=0):
    return play(*((start + step, 1, 60 + step % 12) for step in range(count)), channel=channel)


def meta(kind, content, at=0):
    return [(at, b"\xff" + bytes([kind, len(content)]) + content)]


def sysex(content, at=0):
    content = bytes.fromhex(content) + b"\xf7"
    return [(at, bytes([0xF0, len(content)]) + content)]


def patch(channel, program, bank=None, at=0):
    banks = [] if bank is None else [(at, [0xB0 | channel, 0, bank])]
    return [*banks, (at, [0xC0 | channel, program])]


def notes_of(piece):
    return list(zip(*(a.tolist() for a in (piece.onset, piece.duration, piece.pitch)), strict=True))


def drum_flags(piece):
    return [piece.tracks[track].is_drum for track in piece.track]


CHANGING = meta(3, b"Tune") + patch(0, 40) + scale() + patch(0, 21, at=4) + scale(4, 3)


def test_a_part_stays_whole_when_its_program_changes():
    piece = read_midi(midi(CHANGING + scale(8, channel=1)))
    assert piece.track.tolist() == [0] * 7 + [1] * 4
    assert piece.tracks[0] == ("Tune", 40, False, ((0, 40), (4, 21)))


def test_sections_still_hear_the_change_of_program_also_from_a_stored_corpus(tmp_path):
    write_corpus(tmp_path / "songs", [Entry("song", read_midi(midi(CHANGING)))])
    (entry,) = read_corpus(tmp_path / "songs")
    piece = entry.piece.by_program()
    assert [piece.tracks[track].program for track in piece.track] == [40] * 4 + [21] * 3


@pytest.mark.parametrize(
    ("other", "count"),
    [(meta(3, b"Bass") + patch(1, 70) + scale(8, channel=1), 2), ([], 1)],
)
def test_a_symusic_score_is_joined_at_its_program_changes(other, count):
    piece = piece_from_symusic(symusic.Score.from_midi(midi(CHANGING, other)))
    assert (piece.track[:7].tolist(), len(piece.tracks)) == ([0] * 7, count)


def test_symusic_tracks_that_play_together_stay_apart():
    data = midi(scale() + patch(1, 5) + scale(2, channel=1))
    assert len(piece_from_symusic(symusic.Score.from_midi(data)).tracks) == 2


@given(
    st.lists(st.tuples(st.sampled_from([0.5, 1, 2]), st.integers(60, 62)), min_size=3), st.data()
)
def test_lost_note_offs_leave_a_legato_line_as_it_was(line, data):
    starts = np.cumsum([0, *(length for length, _ in line)]).tolist()
    notes = [(0, 2, 50), *((2 + start, *note) for start, note in zip(starts, line, strict=False))]
    lost = data.draw(st.sets(st.integers(1, len(notes) - 2)))
    damaged = [(s, None if index in lost else d, p) for index, (s, d, p) in enumerate(notes)]
    assert notes_of(read_midi(midi(play(*damaged)))) == notes


@pytest.mark.parametrize(
    ("notes", "lengths"),
    [
        ([(0, None, 60), (2, None, 62), (3, None, 60), (30, None, 64)], [2, 1, 4, 1]),
        ([(0, 3, 60), (1, 3, 60), (2, 3, 60)], [3, 3, 3]),  # overlaps, and nothing lost
        ([(0, None, 60), (2, 2, 60), (3, 2, 60)], [2, 2, 2]),  # a loss, then an overlap
        ([(0, None, 60), (0, 3, 64), (1, 1, 72)], [3, 3, 1]),  # in a chord
        ([(0, None, 60), (0, 3, 40), (1, 1, 60)], [1, 3, 1]),  # struck again over a held bass
        ([(0, None, 60), (0, 2, 60), (4, 1, 60)], [2, 2, 1]),  # a doubled note-on
        ([(0, 1.0625, 60), (1, 1.0625, 60), (2, None, 60), (3, 1, 62)], [1.0625, 1.0625, 1, 1]),
        ([(0, 90, 60), (1, 1, 62), *((20 + 2 * n, 1, 60) for n in range(4))], [1] * 6),  # hung
        ([(0, 90, 60), (1, 1, 62)], [90, 1]),  # a drone
    ],
)
def test_lengths_where_note_offs_are_in_doubt(notes, lengths):
    assert read_midi(midi(play(*notes))).duration.tolist() == lengths


def test_all_notes_off_ends_a_note_and_drums_need_no_note_off():
    tune = [*play((0, None, 60), (3, None, 62)), (0.5, [0xB0, 123, 0])]
    piece = read_midi(midi(tune, play((1, None, 36), (2, None, 36), channel=9)))
    assert piece.duration.tolist() == [0.5, 0.25, 0.25, 1]


@pytest.mark.parametrize(
    ("setup", "channel", "is_drum"),
    [
        (sysex("41 10 42 12 40 1a 15 02 0f"), 10, True),
        (sysex("41 10 42 12 40 11 15 01 19") + sysex(GS_RESET), 0, True),
        (sysex("41 10 42 12 40 10 15 00 1b"), 9, False),
        (sysex("43 10 4c 08 03 07 02"), 3, True),
        (sysex("43 10 4c 08 09 07 00"), 9, False),
        (sysex(XG_ON) + patch(3, 27, bank=127), 3, True),
        (sysex(XG_ON) + patch(3, 0, bank=127) + patch(3, 5, bank=0), 3, False),
        (sysex(XG_ON) + patch(9, 0, bank=0), 9, True),
        (sysex(GS_RESET) + patch(3, 0, bank=127), 3, False),
        (patch(3, 25, bank=127), 3, True),
        (patch(3, 0, bank=127) + patch(7, 0, bank=127), 3, False),
        (patch(3, 48, bank=127) + patch(4, 92, bank=127), 3, False),
        (patch(10, 0, bank=120), 10, True),
        (patch(9, 0, bank=121), 9, False),
        (meta(0x21, b"\1") + sysex("41 10 42 12 40 1a 15 02 0f"), 10, False),
    ],
)
def test_drums_are_where_the_file_puts_them_also_in_its_segments(setup, channel, is_drum):
    data = midi(setup, meta(0x21, b"\0") + scale(channel=channel), scale(channel=7))
    for file in (data, *cut_midi(data, [0, 2], [0, 2])):
        assert [track.is_drum for track in read_midi(file).tracks] == [is_drum, False]


def test_a_channel_plays_drums_only_from_its_switch_to_a_reset():
    switches = sysex("41 10 42 12 40 11 15 01 19", at=1) + sysex(GS_RESET, at=3)
    assert drum_flags(read_midi(midi(switches, scale()))) == [False, True, True, False]


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_names_are_decoded_and_found_however_their_accents_are_typed(encoding):
    piece = read_midi(midi(scale(), meta(3, "Flûte et chœur\0".encode(encoding)) + scale()))
    assert piece.tracks[choose_track(piece, "flu\u0302te")].name == "Flûte et chœur"


def test_drums_count_in_the_numbers_of_tracks():
    piece = read_midi(midi(meta(5, b"la"), meta(3, b"Kit") + scale(channel=9), scale()))
    assert describe_track(piece, choose_track(piece, 2)) == "track 2"
    with pytest.raises(SymsegError, match=r"track 1 \(Kit\) holds no pitched notes.*: track 2"):
        choose_track(piece, 1)


def test_markers_are_on_the_reading_and_symsegs_own_come_first():
    data = midi(meta(6, b"Th\xe8me", at=2), scale())
    assert read_marked_midi(data).phrase_marks == {0: [2]}
    reading = read_marked_midi(mark_midi(mark_midi(data, [(3, "Phrase 2")]), [(1, "Phrase 2")]))
    assert (reading.phrase_marks, reading.section_marks) == ({0: [1]}, {2: "Thème"})


def test_a_text_that_was_blanked_out_with_its_length_moves_nothing():
    assert notes_of(read_midi(midi([(0, b"\xff\x05" + b" " * 50), *scale(1, 1)]))) == [(1, 1, 60)]


def test_words_keep_their_line_breaks():
    data = midi(meta(1, b"/Gr\xfcn ", at=1), meta(5, b"la\r\n", at=2.5) + scale())
    assert read_words(data) == ([(2.5, "la\r\n")], [(1, "/Grün ")])


def test_segments_hold_the_notes_as_they_were_read():
    notes = [(0, 1, 60), (1, None, 62), (2, 1, 62), (3, None, 60), (4, 1, 60), (5, 1, 62)]
    files = cut_midi(midi(play(*notes)), [0, 4], [0, 4])
    lengths = [[n.duration for n in symusic.Score.from_midi(f).tracks[0].notes] for f in files]
    assert lengths == [[QUARTER] * 4, [QUARTER] * 2]


def test_a_segment_opens_with_only_the_latest_of_each_setting():
    track = scale(count=200)
    for at in range(200):
        controls = [(99, 1), (98, at % 2), (6, at % 100)]
        track += [(at, [0xB0, *control]) for control in controls] + patch(0, at % 100, 8, at)
        track += sysex(f"43 10 4c 08 00 0b {at % 100:02x}", at)
    _, early, _, late = cut_midi(midi(track), [0, 9, 10, 199], [0, 9, 10, 199])
    assert len(late) == len(early)
    state, values = {}, {}
    for control in symusic.Score.from_midi(late).tracks[0].controls:
        state[control.number] = control.value
        if control.number == 6:
            values[state[99], state[98]] = control.value
    assert values == {(1, 0): 98, (1, 1): 99}


def test_a_segment_opens_with_the_latest_tempo_of_any_track():
    slow, fast = meta(0x51, b"\x0f\x42\x40", at=1), meta(0x51, b"\x03\xd0\x90")
    _, second = cut_midi(midi(slow, fast + scale()), [0, 2], [0, 2])
    assert read_midi(second).tempos == ((0, 60),)
