"""The choice of the melody's track, and of the turns that other tracks take."""

from dataclasses import replace

import numpy as np
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import view_of
from symseg.corpora.store import read_corpus, write_corpus
from symseg.formats.lyrics import Syllable
from symseg.formats.signs import Passage
from symseg.piece import Piece, Track
from symseg.prepare.melody.examples import Choice, KnownMelody
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.melody.network import load_network, save_network
from symseg.prepare.melody.route import Route, find_route
from symseg.prepare.melody.training import _centre_and_scale, train_finder
from symseg.prepare.tasks import hearing_for
from symseg.prepare.view import View

LINES = [
    [
        (0, 1, 67),
        (1, 0.5, 69),
        (1.5, 1, 71),
        (2.5, 0.5, 71),
        (3, 1, 69),
        (4, 0.5, 67),
        (4.5, 2, 64),
    ],
    [(0.5, 0.5, 64), (1, 0.5, 67), (1.5, 0.5, 67), (2, 1, 69), (3, 0.5, 71), (3.5, 3, 69)],
    [(0, 0.5, 71), (0.5, 1, 72), (1.5, 1, 74), (2.5, 1, 72), (3.5, 0.5, 71), (4, 2.5, 69)],
    [(0.5, 1, 69), (1.5, 0.5, 71), (2, 0.5, 69), (2.5, 1, 67), (3.5, 0.5, 66), (4, 2, 67)],
]
BASS, CHORDS, SINGER, GUEST = range(4)


def song(form="SSGSSG", guest=LINES):
    """In each section of 32 quarters the singer, the guest or nobody has the tune."""
    notes = []
    for section, letter in enumerate(form):
        for bar in range(8):
            start, root = 32 * section + 4 * bar, (43, 40, 36, 38)[bar % 4]
            notes += [(start + beat, 1, root, BASS) for beat in range(4)]
            notes += [(start, 4, root + step, CHORDS) for step in (12, 19, 24)]
        for number, line in enumerate({"S": LINES, "G": guest}.get(letter, [])):
            start, track = 32 * section + 8 * number, SINGER if letter == "S" else GUEST
            notes += [(start + at, length, pitch, track) for at, length, pitch in line]
    onset, duration, pitch, track = np.array(sorted(notes)).T
    end, tracks = 32.0 * len(form), tuple(Track("", program) for program in (33, 0, 73, 73))
    columns = (pitch.astype(int), np.full(len(pitch), 80), track.astype(int))
    return Piece(onset, duration, *columns, end, np.arange(0, end, 4), tracks=tracks)


def sung(piece, *tracks, early=0.0, written_under=False):
    notes = np.flatnonzero(np.isin(piece.track, tracks))
    words = [
        Syllable(piece.onset[n] - early, "la", track=piece.track[n] if written_under else None)
        for n in notes
    ]
    return View.whole(piece, lyrics=lambda: words)


def tracks_of(melody):
    return melody.file.track[melody.notes]


def test_a_chorus_in_another_track_is_followed_and_named():
    piece = song()
    melody = extract_melody(View.whole(piece))
    assert np.array_equal(melody.notes, np.flatnonzero(piece.track >= SINGER))
    assert melody.choice == "track 3, in turn with track 4"


def test_a_track_that_is_asked_for_is_never_left():
    melody = extract_melody(sung(song(), SINGER, GUEST), 3)
    assert (set(tracks_of(melody)), melody.choice) == ({SINGER}, "track 3")


def test_neither_the_band_nor_a_fill_takes_over_in_an_interlude():
    arpeggios = [[(step / 4, 0.25, (79, 83, 86, 91)[step % 4]) for step in range(32)]] * 4
    assert set(tracks_of(extract_melody(View.whole(song("-SSGS-S", arpeggios))))) == {SINGER}


@pytest.mark.parametrize("written_under", [False, True])
def test_lyrics_say_who_sings(written_under):
    piece = song()
    for singers in ({SINGER}, {SINGER, GUEST}, {GUEST}, {BASS}):
        view = sung(piece, *singers, written_under=written_under)
        assert set(tracks_of(extract_melody(view))) == singers


def test_lyrics_that_are_shown_early_still_count():
    assert set(tracks_of(extract_melody(sung(song(), SINGER, early=0.25)))) == {SINGER}


def test_a_name_decides_between_equals():
    piece = song("SGSG")
    for track in (SINGER, GUEST):
        tracks = [*piece.tracks]
        tracks[track] = Track("Lead vocal", 73)
        assert find_route(View.whole(replace(piece, tracks=tuple(tracks)))).track == track


def test_the_turns_are_kept_in_repeats_and_in_a_stored_corpus(tmp_path):
    piece = song()
    melody = extract_melody(View.whole(piece))
    heard = hearing_for("phrases", melody, [Passage(0, piece.end)] * 2, ()).heard
    assert np.array_equal(heard.notes, np.tile(melody.notes, 2))
    entry = Entry("duet", piece, melody_track=melody.track, melody_turns=melody.turns)
    write_corpus(tmp_path / "corpus", [entry])
    assert np.array_equal(
        view_of(next(read_corpus(tmp_path / "corpus")), "phrases").notes, melody.notes
    )


@given(order=st.permutations(range(4)), shift=st.integers(-5, 5))
def test_the_choice_depends_on_neither_key_nor_order(order, shift):
    piece = song("-SS-SS")
    tracks = tuple(piece.tracks[old] for old in np.argsort(order))
    piece = replace(piece, pitch=piece.pitch + shift, track=np.array(order)[piece.track])
    assert find_route(View.whole(replace(piece, tracks=tracks))) == Route(order[SINGER])


NOTES = st.tuples(st.integers(0, 160), st.integers(1, 24), st.integers(0, 127), st.integers(0, 30))


@given(notes=st.lists(NOTES, min_size=1, max_size=80), has_lyrics=st.booleans())
def test_any_notes_give_one_line(notes, has_lyrics):
    onset, duration, pitch, track = np.array(sorted(notes)).T
    end = (onset + duration).max() / 4
    piece = Piece(onset / 4, duration / 4, pitch, pitch, track, end, np.empty(0))
    piece = replace(piece, tracks=(Track(),) * 31)
    line = extract_melody(sung(piece, *range(15 * has_lyrics))).piece
    assert np.all(np.diff(line.onset) >= line.duration[:-1]) and np.all(line.duration > 0)


def test_training_learns_what_it_is_shown(tmp_path):
    """Here the bass is the melody, which the shipped network would never say."""
    examples = [KnownMelody("song", song(form), BASS, np.empty(0)) for form in ("SS", "S-S")] * 12
    examples.append(KnownMelody("song", song(), SINGER, np.empty(0)))
    save_network(tmp_path / "model", train_finder(examples), {})
    view = View.whole(song("S-SS"))
    assert find_route(view, network=load_network(tmp_path / "model")).track == BASS
    save_network(tmp_path / "broken", {"track.cues": np.zeros(3)}, {})
    with pytest.raises(SymsegError, match="damaged"):
        load_network(tmp_path / "broken")


def test_cues_are_scaled_as_if_their_rows_were_one_array():
    rows = np.random.default_rng(0).random((300, 3), np.float32)
    rows[:, 2] = rows[:, 2].round()
    centre, scale = _centre_and_scale([Choice(own, own[:, 0]) for own in np.split(rows, [1, 70])])
    assert centre.tolist() == rows.mean(axis=0).tolist()
    assert scale == pytest.approx(1 / (rows.std(axis=0) + np.array([0.05, 0.05, 0.35])))


def test_the_band_has_its_flute():
    piece = band_piece()
    assert piece.tracks[find_route(View.whole(piece)).track].program == 73
