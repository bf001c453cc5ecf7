import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread
from tunes import (
    AFTER_RESTS,
    document,
    every_format,
    kern,
    midi,
    midi_file,
    midi_track,
    put,
    xml_note,
    xml_score,
)

import symseg
from symseg.formats.abc.transcription import abc_to_mei
from symseg.prepare.music import from_document
from symseg.results.drawing.notation import notations
from symseg.results.drawing.systems import engrave
from symseg.results.staff import new_toolkit

TITLE = '</title></script><script>document.title="run"</script> & $x \x01é'
HEAD = "X:1\nM:4/4\nL:1/4\nK:"
FLAT, SHARP, REPEAT_DOT, BASS_CLEF = "E260", "E262", "E044", "E062"
HEADS = {"E0A2", "E0A3", "E0A4"}


def picture(folder, name, content, task="phrases", **options):
    find, method = {
        "phrases": (symseg.find_phrases, "rests"),
        "sections": (symseg.find_sections, "eight_bars"),
    }[task]
    found = find(put(folder, {name: content}) / name, method=method, **options)
    for suffix in (".svg", ".png"):
        found.save(folder / f"out{suffix}", overwrite=True)
    return ET.parse(folder / "out.svg").getroot()


def glyphs(root):
    return [use.get("href")[1:] for use in root.iterfind(".//{*}use")]


def texts(root):
    return {"".join(text.itertext()).strip() for text in root.iterfind(".//{*}text")}


@pytest.mark.parametrize("name", every_format())
def test_each_note_lies_under_the_band_of_its_phrase(tmp_path, name):
    phrases = []
    for row in picture(tmp_path, name, every_format()[name]).iterfind("{*}g"):
        *bands, art = row
        left, _, scale = map(float, re.findall(r"[\d.]+", art.get("transform")))
        for use in art.iterfind(".//{*}use"):
            x = left + scale * float(re.search(r"\d+", use.get("transform"))[0])
            phrases += [
                int(band.get("data-segment"))
                for band in bands
                if use.get("href")[1:] in HEADS
                and 0 < x - float(band[0].get("x")) < float(band[0].get("width"))
            ]
    assert sorted(phrases) == np.searchsorted(AFTER_RESTS, np.arange(46), side="right").tolist()


@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_pictures_keep_the_title_as_text_and_show_each_segment(tmp_path, task):
    root = picture(tmp_path, "t.krn", kern(TITLE), task)
    assert root.findtext("{*}text") == TITLE.replace("\x01", " ")
    assert root.find(".//{*}script") is None
    pixels = (imread(tmp_path / "out.png")[..., :3] * 255).round().reshape(-1, 3)
    for colour in ([0x00, 0x67, 0xA5], [0xC8, 0x50, 0x0A]):
        assert (pixels == colour).all(axis=1).sum() > 500


def test_abc_keeps_its_signs_words_chords_and_keys(tmp_path):
    music = 'Ador\n|:"Bb"A4|1,3_d4:|2E4:|4F4!fine!||\nw:sing-ing a-long\nK:Bb\n^e4!D.C.!|]'
    root = picture(tmp_path, "t.abc", HEAD + music)
    assert {"1. 3.", "2.", "4.", "fine", "D.C.", "B♭", "sing", "long"} <= texts(root)
    signs = [glyph for glyph in glyphs(root) if glyph in (FLAT, SHARP)]
    assert signs == [SHARP, FLAT, FLAT, FLAT, SHARP] and REPEAT_DOT in glyphs(root)


def test_each_voice_of_abc_has_its_staff(tmp_path):
    root = picture(tmp_path, "t.abc", HEAD + 'C\nV:1 name="Flute"\nc4|d4|\nV:2 bass\nC,4|D,4|')
    assert "Flute" in texts(root) and BASS_CLEF in glyphs(root)
    assert sum(glyph in HEADS for glyph in glyphs(root)) == 4


@pytest.mark.parametrize("name", ["t.musicxml", "t.krn"])
def test_a_score_keeps_its_spelling_words_and_bar_numbers(tmp_path, name):
    inside = "<type>half</type><accidental>flat</accidental><lyric><text>Ces</text></lyric>"
    opening = "<attributes><divisions>1</divisions><clef><sign>G</sign></clef></attributes>"
    note = xml_note("C", 5, 2, inside, alter=-1)
    score = xml_score(("Voice", [opening + note, *[note] * 39]))
    for number in range(101, 141):
        score = score.replace("<measure>", f'<measure number="{number}">', 1)
    bars = "".join(f"={number}\t={number}\n1cc-\tCes\n" for number in range(101, 141))
    spines = f"**kern\t**text\n*M4/4\t*\n{bars}*-\t*-\n"
    root = picture(tmp_path, name, score if name == "t.musicxml" else spines)
    assert "Ces" in texts(root) and glyphs(root).count(FLAT) == 40
    assert any(re.fullmatch(r"1[1-4]\d", text) for text in texts(root))


def test_a_kern_file_gives_verovio_no_commands(tmp_path):
    plain = glyphs(picture(tmp_path, "t.krn", kern()))
    assert glyphs(picture(tmp_path, "t.krn", kern() + "!!!filter: transpose -t m2\n")) == plain


def test_a_performance_is_a_piano_roll(tmp_path):
    free = [(0.61 * count + 0.09 * (count % 3), 0.5, 60 + count % 5) for count in range(60)]

    assert glyphs(picture(tmp_path, "t.mid", midi()))
    assert not glyphs(picture(tmp_path, "t.mid", midi_file(midi_track(free))))
    assert not glyphs(picture(tmp_path, "t.mid", midi(), "sections"))


def test_an_unfolded_score_is_written_out(tmp_path):
    root = picture(tmp_path, "t.abc", HEAD + "C\n|:CDEF|G4:|", "sections", unfold=True)
    assert sum(glyph in HEADS for glyph in glyphs(root)) == 10 and REPEAT_DOT not in glyphs(root)


_BEATS = [
    "A",
    "c'",
    "z",
    "B/c/",
    "G>A",
    "(3DEF",
    "[CE]",
    "{/g}A",
    "(de)",
    "A2",
    "F5",
    '"G"~g',
    "c-c",
]


@given(st.lists(st.lists(st.sampled_from(_BEATS), min_size=1, max_size=5), min_size=1, max_size=6))
def test_any_abc_is_engraved_with_its_notes_at_their_times(bars):
    text = HEAD.replace("4/4", "none") + "C\nC" + "|".join(map("".join, bars)) + "|"
    music = from_document(document("t.abc", text))
    toolkit = new_toolkit()
    assert toolkit.loadData(abc_to_mei(text, music.reading))
    drawn = {name: at["qstamp"] for at in toolkit.renderToTimemap() for name in at.get("on", ())}
    notation = next(notations(music, None, False))
    for name in notation.notes:
        assert drawn[name] == pytest.approx(notation.times[name], abs=0.13)  # graces take some
    for strip in engrave(notation, [400])[0].strips:
        assert strip.xs == sorted(strip.xs) and strip.xs[-1] <= 400
