"""What the kern reference allows, and how real editions bend it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tunes import notes_of, put, read, run

from symseg.core.errors import SymsegError
from symseg.formats.documents import find_documents, read_document
from symseg.formats.kern.works import split_segments
from symseg.piece import Key, Meter
from symseg.prepare.melody.route import choose_track


def score(*rows):
    """Spines are parted by |, and the closing line is added."""
    closing = "|".join(["*-"] * len(rows[-1].split("|")))
    return "\n".join([*rows, closing, ""]).replace("|", "\t")


def piece_of(*rows):
    return read("t.krn", score(*rows)).piece


@pytest.mark.parametrize("joint", ["\n", "", "\r\n\r\n", "\n\ufeff", "\n!!!!SEGMENT: b.krn\n"])
def test_joined_works_are_pieces_with_their_own_titles(joint, tmp_path):
    works = [f"!!!OTL: {name}\n**kern\n4{name}\n*-" for name in "cd"]
    documents = find_documents([put(tmp_path, {"t.krn": joint.join(works)})])
    pieces = [read_document(document).piece for document in documents]
    assert [(piece.title, piece.pitch.tolist()) for piece in pieces] == [("c", [60]), ("d", [62])]


@settings(max_examples=30, derandomize=True)
@given(count=st.integers(1, 4), has_head=st.booleans(), has_tail=st.booleans())
def test_each_work_keeps_its_records(count, has_head, has_tail):
    works = [
        f"!!!COM: {n}\n" * has_head + "**kern\n4c\n*-\n" + f"!!!ENC: {n}\n" * has_tail
        for n in range(count)
    ]
    assert split_segments("".join(works)) == works


@pytest.mark.parametrize("rows", [["*clefX", "4e"], ["4eR"], ["4R"], ["*Ibdrum", "4C"]])
def test_percussion_has_no_melody(rows):
    with pytest.raises(SymsegError, match="no pitched notes"):
        choose_track(piece_of("**kern", *rows))


def test_a_trills_closing_turn_is_no_drum():
    piece = piece_of("**kern", "4eTR")
    assert not piece.tracks[piece.track[0]].is_drum


@pytest.mark.parametrize(
    ("codes", "name"),
    [
        (["*Ivox|*Iflt"], "Voice"),
        (["*ICvox|*ICww"], "Voice"),
        (["*Itenor|*Ivioln"], "Tenor (voice)"),
        (["*Isoprn|*Ialto"], "Soprano"),
        (["*Ivox|*Iflt", '*I"Papageno|*'], "Papageno (voice)"),
        (["*ICvox|*ICvox", "*Hstimme|*Nstimme"], "Voice"),
    ],
)
def test_instrument_codes_point_to_the_singer(codes, name):
    piece = piece_of("**kern|**kern", *codes, "4c|4cc", "4d|4dd")
    assert choose_track(piece) == 1
    assert piece.tracks[1].name == name


def test_instrument_codes_give_programs():
    assert piece_of("**kern", "*Iflt", "4c").tracks[0][:2] == ("Flute", 73)


@pytest.mark.parametrize(
    ("sign", "meter"), [("2/0", (4, 1)), ("3/3%2", (6, 3)), ("2/4+3/8", (7, 8)), ("3+2/8", (5, 8))]
)
def test_meters(sign, meter):
    assert piece_of("**kern", f"*M{sign}", "4c").meters == (Meter(0, *meter),)


def test_a_mode_with_a_minor_third_is_minor():
    assert piece_of("**kern", "*D:dor", "4d").key == Key(2, True)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["**kern", "2c@16@", "4d"], [(0, 2, 60), (2, 1, 62)]),
        (["**kern", "c 2e"], [(0, 2, 60), (0, 2, 64)]),
        (["**kern", "r;", "4c"], [(0, 1, 60)]),
        (["**recip|**kern", "4.|c", "8|r", "2|d"], [(0, 1.5, 60), (2, 2, 62)]),
        (["**recip|**kern", "2|4c", ".|4d"], [(0, 1, 60), (1, 1, 62)]),
        (["**kern", "*tb8", ".", "c", ".", "d", "*tb1", ".", "."], [(0.5, 1, 60), (1.5, 4, 62)]),
        (["**kern|**kern", "[4c|4r", "4r|4c]"], [(0, 2, 60)]),
        (["**kern", "8c[[", "8e", "4c]]"], [(0, 2, 60), (0.5, 0.5, 64)]),
        (["**kern", "*^", "[2c|[4c", ".|4c]", "4c]|4r"], [(0, 3, 60), (0, 2, 60)]),
    ],
)
def test_durations_and_ties(rows, expected):
    assert notes_of(piece_of(*rows)) == expected


def test_a_note_may_be_held_across_a_bar_line():
    piece = piece_of("**kern|**kern", "1C|2c", "=|=", ".|2d", "=|=", "2D|2e")
    assert (piece.onset.tolist(), piece.bar_starts.tolist()) == ([0, 0, 2, 4, 4], [0, 2, 4])


def test_a_note_without_any_length_is_refused():
    with pytest.raises(SymsegError, match="line 3: 'd' has no duration"):
        piece_of("**kern", "4c", "d")


def test_titles_and_section_labels():
    rows = "!!!OTL: M&uuml;hle", "**kern", "*>Letter>A", "*>Label>Verse", "4c", "*>B", "4d"
    reading = read("t.krn", score(*rows))
    assert (reading.piece.title, reading.section_marks) == ("Mühle", {0: "Verse", 1: "B"})


@pytest.mark.parametrize("extra", [[], ["--split"]])
def test_a_hum_file_of_onsets_is_copied_with_its_notes(extra, tmp_path, capfd):
    bars = [["I|c", ".|d", ".|e", ".|g", "=|="], ["V|e", ".|.", ".|r", ".|.", "=|="]] * 8
    text = score("**harm|**kern", "*M4/4|*M4/4", "*tb4|*tb4", *(r for bar in bars for r in bar))
    source, folder = put(tmp_path, {"t.hum": text}) / "t.hum", tmp_path / "out"
    assert run(capfd, "phrases", source, "--format", "annotated", "-o", folder, *extra).code == 0
    pieces = [read_document(document).piece for document in find_documents([folder])]
    assert (len(pieces) > 1) == bool(extra)
    written = sorted(note[1:] for piece in pieces for note in notes_of(piece))
    assert written == sorted([(1, 60), (1, 62), (1, 64), (1, 67), (2, 64)] * 8)
