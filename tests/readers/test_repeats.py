import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.core.limits import MAX_BARS
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern
from symseg.formats.music21_stream import read_stream
from symseg.formats.repeats import unfold
from symseg.formats.signs import SIGN_KINDS, Sign, in_order
from symseg.formats.table import load_format


def tune(music, header=""):
    return read_abc(f"X:1\nM:4/4\nL:1/1\n{header}K:C\n{music}\n")


def played(reading):
    """The letters of the notes, as they are heard."""
    piece = reading.piece
    return "".join(
        "C.D.EF.G.A.B"[pitch % 12]
        for start, end in reading.playing_order or [(0, piece.end)]
        for pitch in piece.pitch[(piece.onset >= start) & (piece.onset < end)]
    )


@pytest.mark.parametrize(
    ("music", "heard"),
    [
        ("|:C|D:|E|]", "CDCDE"),
        ("C|D:|E|F:|", "CDCDEFEF"),
        ("C|:D::E:|", "CDDEE"),
        ("|:C:||:D:|:E:|", "CCDDEE"),
        ("|::C::|D", "CCCD"),
        ("|:C|1D:|2E||F|]", "CDCEF"),
        ("C|[1D:|\n[2E|:F|1G:|2A|]", "CDCEFGFA"),
        ("|:C|[1,3D:|[2E:|[4F|]", "CDCECDCF"),
        ("|:C|[1-3D:|[4E|]", "CDCDCDCE"),
        ("|:C|1D:|E|]", "CDCE"),
        ("|:C|1D|2E|]", "CDCE"),
        ("|:C|1D:|2E:|F|1G:|2A|]", "CDCEFGFA"),
        ("|:C|D", "CD"),
        ("C||D:|", "CDD"),
        ("|:C||D:|", "CDCD"),
        ("C/4||D|E3/4:|", "CDECDE"),
        ("C/4||D|E:|", "CDEDE"),
        ("C|1D:|2E|F|1G:|2A|]", "CDCEFGFA"),
        ("C|1D:|2E|F|G:|", "CDCEFGFG"),
        ("|:C|1D:|2E!fine!||F|G!D.C.!|]", "CDCEFGCE"),
        ('C|"Fine"D:|E|"_D.C. al Fine"F:|', "CDCDEFEFCD"),
        ('C:|"^Fine"\nD|E|]"^Da Capo"', "CCDEC"),
        ("C|!segno!D|E!dacoda!|F!D.S.!||!coda!G|]", "CDEFDEG"),
        ('C|SD|EO|F"D.S. al Coda"||OG|]', "CDEFDEG"),
        ("C|SD|ES|]", "CDEDE"),
        ("C|D!D.S.!|]", "CDCD"),
        ("C|]D!D.C.!|]", "CDC"),
        ('C:|\nT:Trio\nD"Menuetto D.C.":|', "CCDDC"),
        ('"Dsus"C|"D/C"D|"^a fine day"E|]', "CDE"),
        ("V:1\n|:C|D:|\nV:2\n|:z|z2:|", "CDCD"),
    ],
)
def test_abc_is_played_as_its_signs_say(music, heard):
    assert played(tune(music)) == heard


def test_a_passage_ends_only_at_a_jump():
    assert tune("C|:D|1E:|2F||G|]").playing_order == ((0, 12), (4, 8), (12, 20))
    assert tune("C|D||E|]").playing_order == ()


@pytest.mark.parametrize(
    ("order", "heard"),
    [
        ("ABA", "GCCDCC"),
        ("B2.(AC)2", "GDDCCECCE"),
        ("((B)2C)2A", "GDDEDDECC"),
        ("BXA", "GDCCE"),
        ("Piano", "GCCDE"),
        ("((((A99)99)99)99)", "GCCDE"),
    ],
)
def test_abc_parts_are_played_in_the_order_of_the_header(order, heard):
    heard += "E" * ("E" not in heard)  # a part that the order omits comes last
    assert played(tune("G|\nP:A\n|:C:|\nP:B\nD||\nP:C\nE|]", f"P:{order}\n")) == heard


def kern(tokens):
    lines = [token.replace("~", " ") for token in tokens.split()]
    return read_kern("\n".join(["**kern", "*M4/4", *lines, "*-"]))


@pytest.mark.parametrize(
    ("tokens", "heard"),
    [
        ("1c =2:|!|: 1d ==:|!", "CCDD"),
        ("1c =2|| 1d =:|!", "CDCD"),
        ("*>norep[A,B] *>[A,B,B,A] *>A 1c =2:|! *>B 1d ==", "CDDC"),
        ("*>A 1c =2 *>A1 1d =3:|! *>A2 1e ==", "CDCE"),
        ("*>[X,Y] *>A 1c =2:|! *>B 1d ==", "CCD"),
        ("1c =2:|!|: !!!OMD:~Trio 1d !!LO:TX:b:t=Men.~D.C. ==:|!", "CCDDC"),
        ("1c =2 !LO:TX:a:t=Fine 1d =3|| 1e !!~D.C. ==", "CDECD"),
    ],
)
def test_kern_is_played_as_its_signs_or_its_list_say(tokens, heard):
    assert played(kern(tokens)) == heard


def note(step, quarters=4):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note>{pitch}<duration>{quarters}</duration></note>"


def words(text):
    return f"<direction><direction-type><words>{text}</words></direction-type></direction>"


def ending(number, content):
    start, stop = (f'<ending number="{number}" type="{kind}"/>' for kind in ("start", "stop"))
    return f'<barline location="left">{start}</barline>{content}<barline>{stop}</barline>'


def musicxml(measures, numbers=None):
    time = "<time><beats>4</beats><beat-type>4</beat-type></time>"
    measures = [
        f"<attributes><divisions>1</divisions>{time}</attributes>{measures[0]}",
        *measures[1:],
    ]
    numbered = zip(numbers or range(1, len(measures) + 1), measures, strict=True)
    body = "".join(
        f'<measure number="{number}">{content}</measure>' for number, content in numbered
    )
    parts = '<part-list><score-part id="P"><part-name/></score-part></part-list>'
    return f'<score-partwise>{parts}<part id="P">{body}</part></score-partwise>'


def read_xml(text):
    return load_format("musicxml").read(text.encode())


def read_through_music21(text):
    return read_stream(pytest.importorskip("music21").converter.parseData(text, format="musicxml"))


C, D, E, F = map(note, "CDEF")
BACK = '<barline><repeat direction="backward"/></barline>'
SEGNO = "<direction><direction-type><segno/></direction-type></direction>"


@pytest.mark.parametrize("read", [read_xml, read_through_music21])
@pytest.mark.parametrize(
    ("measures", "heard"),
    [
        ([C, D + BACK.replace("/>", ' times="3"/>'), E], "CDCDCDE"),
        ([C, ending("1,2", D + BACK), ending(3, E)], "CDCDCE"),
        ([C, words("Fine") + D, words("D.C. al Fine") + E], "CDECD"),
        ([C, SEGNO + D, E + words("Dal Segno"), F], "CDEDEF"),
    ],
)
def test_musicxml_is_played_as_its_signs_say(measures, heard, read):
    assert played(read(musicxml(measures))) == heard


def test_playback_attributes_need_no_words():
    jumps = [C + '<sound tocoda="a"/>', D + '<sound dacapo="yes"/>', '<sound coda="a"/>' + E]
    assert played(read_xml(musicxml(jumps))) == "CDCE"
    assert played(read_xml(musicxml([C + '<sound dacapo="no"/>', D]))) == "CD"


def test_a_bar_that_a_sign_splits_is_one_bar():
    measures = [note("G", 1), C, note("D", 3) + BACK, note("G", 1), E]
    numbered = [
        kern("4g =1 1c =2 2.d =:|!|: 4g =3 1e =="),
        read_xml(musicxml(measures, [0, 1, 2, "X1", 3])),
    ]
    for reading in (*numbered, tune("G/4|C|D3/4::G/4|E|]"), tune("G/4|C|D3/4||G/4|E|]")):
        assert reading.piece.bar_starts.tolist() == [0, 1, 5, 9]
    assert [reading.piece.bar_numbers.tolist() for reading in numbered] == [[0, 1, 2, 3]] * 2


@pytest.mark.parametrize(
    ("music", "starts"),
    [
        ("C/2|D|1E/2:|2F/2||G/2|A|]", [0, 2, 6, 8, 12]),  # two endings never share a bar
        ("C|D3/4|E/4|F|]", [0, 4, 7, 8]),  # no sign
        ("C/2|D/2|E/2::F/2|G/2|A/2|]", [0, 2, 4, 6, 8, 10]),  # the meter is wrong
    ],
)
def test_other_short_bars_stay_apart(music, starts):
    assert tune(music).piece.bar_starts.tolist() == starts


def test_bars_without_a_number_are_counted():
    assert kern("1c = 1c =12 1c = 1c =13 1c = 1c ==").piece.bar_numbers.tolist() == [
        *(10, 11, 12, 12, 13, 14)
    ]
    assert not len(kern("1c = 1c ==").piece.bar_numbers)


def test_a_piece_that_would_outgrow_the_limits_is_played_as_written():
    assert tune(f"{'C|' * (MAX_BARS // 32 + 1)}C{':' * 31}|").playing_order == ()
    assert len(tune(f"C{':' * 31}|").playing_order) == 32
    assert tune("C|" + "[1D|" * 40).playing_order == ()


SIGNS = st.builds(
    Sign,
    st.integers(0, 8).map(float),
    st.sampled_from(SIGN_KINDS),
    st.lists(st.integers(1, 4), max_size=2, unique=True).map(lambda own: tuple(sorted(own))),
    st.integers(2, 4),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(SIGNS, max_size=12, unique_by=lambda sign: sign[:2]))
def test_whatever_the_signs_all_the_music_is_played_from_the_start(signs):
    passages = [p for p in unfold(in_order(signs), 0.0, 8.0) if p.end > p.start]
    heard = np.concatenate([np.arange(*passage) for passage in passages])
    assert heard[0] == 0
    assert set(heard) == set(range(8))
