import pytest

from symseg.formats.abc.reader import read_abc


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
    ],
)
def test_abc_is_played_as_its_signs_say(music, heard):
    assert played(tune(music)) == heard


def test_a_passage_ends_only_at_a_jump():
    assert tune("C|:D|1E:|2F||G|]").playing_order == ((0, 12), (4, 8), (12, 20))
    assert tune("C|D||E|]").playing_order == ()
