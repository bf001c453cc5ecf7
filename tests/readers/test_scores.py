"""Chords, voices and spines in kern, ABC and MusicXML, and files as people save them."""

import pytest
from tunes import (
    NOTES,
    abc,
    every_format,
    kern,
    musicxml,
    mxl,
    notes_of,
    put,
    read,
    xml_note,
    xml_score,
    zipped,
)

from symseg.core.errors import SymsegError
from symseg.formats import reading
from symseg.formats.documents import find_documents, read_document
from symseg.formats.musicxml import container as musicxml_file
from symseg.piece import Key, Meter

TEXTS = {"t.krn": kern, "t.abc": abc, "t.xml": musicxml}
DIVISIONS = "<attributes><divisions>1</divisions></attributes>"


@pytest.mark.parametrize("name", ["t.krn", "t.abc", "t.musicxml", "t.mxl"])
def test_every_notation_gives_the_same_piece(name):
    piece = read(name, every_format()[name]).piece
    assert notes_of(piece) == NOTES
    assert piece.bar_starts.tolist() == [0, *range(1, 48, 3)]
    assert (piece.meters, piece.key, piece.title) == (
        (Meter(0, 3, 4),),
        Key(7, False),
        "Small waltz",
    )


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: text.replace("\n", "  \n").rstrip().encode(),
    ],
)
def test_files_as_people_save_them(name, save):
    piece = read(name.upper(), save(TEXTS[name]("Müller à l'été"))).piece
    assert (notes_of(piece), piece.title) == (NOTES, "Müller à l'été")


def test_musicxml_in_utf16():
    data = musicxml("小曲").replace("UTF-8", "UTF-16").encode("utf-16")
    assert read("t.xml", data).piece.title == "小曲"


def test_kern_spines_split_join_and_carry_lyrics():
    rows = [
        "**kern|**kern|**text", '*I"Bass|*I"Treble|*', "[2C|{4e 4g|a{", "*|*^|*", ".|8f|4d|ha",
        ".|8qa|.|.", ".|8g}|.|.", "*|*v|*v|*", "=|=|=", "4C]|{4cc|ho", "*-|*-|*-",
    ]  # fmt: skip
    read_back = read("t.krn", "\n".join(rows).replace("|", "\t"))
    piece = read_back.piece
    expected = [
        (0, 3, 48),
        (0, 1, 64),
        (0, 1, 67),
        (1, 0.5, 65),
        (1, 1, 62),
        (1.5, 0.5, 67),
        (2, 1, 72),
    ]
    assert notes_of(piece) == expected
    assert [piece.tracks[track].name for track in piece.track] == ["Bass"] + ["Treble"] * 6
    assert read_back.phrase_marks == {0: [0, 2]}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[CE]2 [D2F2]", [(0, 2, 60), (0, 2, 64), (2, 2, 62), (2, 2, 65)]),
        ("[C-E][CG]", [(0, 2, 60), (0, 1, 64), (1, 1, 67)]),
        ("+C2E2+ +trill+D", [(0, 2, 60), (0, 2, 64), (2, 1, 62)]),
        ('^F "Am"-|F F', [(0, 2, 66), (2, 1, 65)]),
        ("C {g}> D", [(0, 1.5, 60), (1.5, 0.5, 62)]),
        ("Z2|C", [(8, 1, 60)]),
        ("c2 d2 & C4|E", [(0, 2, 72), (0, 4, 60), (2, 2, 74), (4, 1, 64)]),
        ("V:1\nc|\nV:2 clef=treble-8\nC|\nV:1\nd|", [(0, 1, 72), (0, 1, 48), (1, 1, 74)]),
        ("[K:G dor -8va]B", [(0, 1, 58)]),
        ("C =\nD|=20\nE", [(0, 1, 60), (1, 1, 62), (2, 1, 64)]),
        ("C\n\n[K:Dmin] B +trill+A", [(0, 1, 60), (1, 1, 70), (2, 1, 69)]),
        ("[K:D]F[K:clef=bass]F", [(0, 1, 66), (1, 1, 66)]),
        ('"50%"C % D\nw: la la\n\nCollected in the north.', [(0, 1, 60)]),
    ],
)
def test_abc_beyond_one_voice(body, expected):
    assert notes_of(read("t.abc", f"X:1\nM:4/4\nL:1/4\nK:C\n{body}\n").piece) == expected


def test_a_blank_line_before_the_tune_doesnt_make_its_music_prose():
    assert read("t.abc", "%abc\n\nX:1\nK:C\nC kD\n").piece.pitch.tolist() == [60, 62]


def test_a_clef_alone_keeps_the_key():
    assert read("t.abc", "X:1\nK:Dm\n[K:clef=bass]D\n").piece.key == (2, True)


def test_tune_books_are_split_and_named_by_number(tmp_path):
    book = "T:The book\nL:1/4\n\nX:7\nT:One\nK:C\nC\n\nX:12\nT:Two\nK:C\nD^\n"
    first, second = find_documents([put(tmp_path, {"b.abc": book}) / "b.abc"])
    assert (first.name, second.name) == (f"{tmp_path}/b.abc#7", f"{tmp_path}/b.abc#12")
    piece = read_document(first).piece
    assert (piece.title, notes_of(piece)) == ("One", [(0, 1, 60)])
    with pytest.raises(SymsegError, match=r"stray '\^'"):
        read_document(second)


def test_musicxml_voices_ties_graces_and_transposition():
    clarinet = [
        "<attributes><divisions>2</divisions><transpose><chromatic>-2</chromatic></transpose></attributes>"
        + xml_note("E", 5, 0, "<grace/>")
        + xml_note("D", 5, 4, '<tie type="start"/>')
        + "<backup><duration>4</duration></backup><forward><duration>2</duration></forward>"
        + xml_note("D", 4, 2)
        + xml_note("F", 4, 2, "<chord/>"),
        "<attributes><divisions>4</divisions></attributes>"
        + xml_note("D", 5, 4, '<tie type="stop"/>'),
    ]
    bass = [DIVISIONS + xml_note("C", 3, 1), xml_note("G", 2, 1)]
    piece = read("t.xml", xml_score(("Clarinet", clarinet), ("Bass", bass))).piece
    assert notes_of(piece) == [(0, 3, 72), (0, 1, 48), (1, 1, 60), (1, 1, 63), (2, 1, 43)]


@pytest.mark.parametrize("lower_voice", [1, 5])
def test_a_voice_that_crosses_staves_stays_in_its_track(lower_voice):
    def on(step, voice, staff):
        return xml_note(step, 4, 1, f"<voice>{voice}</voice><staff>{staff}</staff>")

    bar = DIVISIONS + on("G", 1, 1) + on("E", 1, 2) + "<backup><duration>2</duration></backup>"
    piece = read("t.xml", xml_score(("Piano", [bar + on("C", lower_voice, 2)]))).piece
    assert (piece.pitch.tolist(), piece.track.tolist()) == ([67, 60, 64], [0, 1, 0])


def test_surplus_rests_dont_stretch_a_bar_that_another_part_fills():
    full = [DIVISIONS + xml_note("C", 4, 4), xml_note("D", 4, 4)]
    slipped = [DIVISIONS + xml_note("", 0, 4) * 2, xml_note("", 0, 4) * 2]
    piece = read("t.xml", xml_score(("A", full), ("B", slipped))).piece
    assert (piece.onset.tolist(), piece.end) == ([0, 4], 8)


def test_a_signature_without_a_mode_takes_it_from_the_final():
    assert read("t.krn", "**kern\n*k[f#]\n4g\n4e\n*-\n").piece.key == Key(4, True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.krn", kern()[:-40], "cut short"),
        ("t.krn", kern() + kern(), "after the closing"),
        ("t.krn", "**kern\t**kern\n4c\n*-\t*-\n", "line 2: 1 tokens for 2 spines"),
        ("t.abc", "X:1\nK:C\nz4|", "no notes"),
        ("t.abc", "X:1\nM:4/4\nK:C\nZ999999|C", "20,000 bars"),
        ("t.abc", "X:1\nK:C\nC99999999", "20,000 bars"),
        ("t.abc", b"", "empty"),
        ("t.krn", kern() + "\n" * 2**22, "bytes of kern or ABC"),
        ("t.krn", "**kern\t" * 1001, "1,000 parts"),
        ("t.xml", musicxml()[:-200], "cut short"),
        ("t.xml", "<html/>", "not a MusicXML score"),
        ("t.xml", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "entities"),
        ("t.xml", xml_score(("A", [xml_note("C", 4, "long")])), "measure 1"),
        ("t.mxl", mxl(musicxml())[:-30], "compressed MusicXML"),
        ("t.mxl", zipped({"notes.txt": ""}), "no score"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cant_be_read_whole_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(SymsegError, match=cause):
        read(name, content)


@pytest.mark.parametrize("name", TEXTS)
def test_the_limit_on_notes(name, monkeypatch):
    monkeypatch.setattr(reading, "MAX_NOTES", len(NOTES))
    read(name, TEXTS[name]())
    monkeypatch.setattr(reading, "MAX_NOTES", len(NOTES) - 1)
    with pytest.raises(SymsegError, match="limit of 45 notes"):
        read(name, TEXTS[name]())


def test_the_limit_on_unpacked_size(monkeypatch):
    monkeypatch.setattr(musicxml_file, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SymsegError, match="1,000 bytes unpacked"):
        read("t.mxl", mxl(musicxml()))
