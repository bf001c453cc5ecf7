import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from tunes import midi, put

import symseg
from symseg.results.drawing.roll import _strokes
from symseg.results.painting import painter
from symseg.results.painting.letters import font_files
from symseg.results.pictures import to_svg

SERIF = 'font-family="STIXGeneral" font-size="24"'
SONG = 'X:1\nT:Калинка\nM:4/4\nL:1/8\nK:Bb\n"Bb"(CD)E.F G3A|(3Bcd z2 ^c4-|c8:|\nw:grü-ße мо-я\n'


def svg(body):
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 60" '
    ground = '<rect width="120" height="60" fill="white"/>'
    return f'{opening}font-family="DejaVu Sans">{ground}{body}</svg>'


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), float)


def ink(body):
    return 1 - pixels(painter.paint(svg(body)))[..., 0] / 255


def assert_like_resvg(picture):
    fonts = list(font_files().values())
    theirs = pixels(resvg_py.svg_to_bytes(picture, font_files=fonts, skip_system_fonts=True))
    ours, marked = pixels(painter.paint(picture)), (255 - theirs).sum()
    assert marked and np.abs(ours - theirs).sum() < 0.2 * marked
    assert (255 - ours).sum() == pytest.approx(marked, rel=0.08)


@pytest.mark.parametrize(
    "body",
    [
        '<ellipse cx="30" cy="30" rx="20" ry="9" fill="#c8500a"/>',
        '<path d="M5 5h50v50h-50zM15 15v30h30v-30z"/>',
        '<path d="M5,40 C30,0 80,0 110,40 Q60,20 5,40" stroke="black" stroke-width="2"/>',
        '<path d="M5 10h30M50 20h9M0 40h200" stroke="#0067a5" stroke-width="3"/>',
        '<polyline points="5,5 100,25 5,50" fill="none" stroke="black" stroke-width="2"/>',
        '<g transform="rotate(-90 40,50)"><rect x="40" y="50" width="30" height="8"/></g>',
        '<defs><path id="a" transform="scale(1,-1)" d="M0 0l90 0l0 60z"/></defs>'
        '<use href="#a" transform="translate(20, 50) scale(0.5, 0.5)"/>',
        f'<text x="60" y="30" text-anchor="middle" {SERIF}> Ωй '
        '<tspan font-weight="bold">é</tspan></text>',
        f'<text x="110" y="22" text-anchor="end" {SERIF}>one'
        '<tspan x="110" y="50">two</tspan></text>',
    ],
)
def test_each_shape_is_painted_as_resvg_would(body, monkeypatch):
    monkeypatch.delattr(painter, "_paint_with_resvg")
    assert_like_resvg(svg(body))


def test_dashes_and_joining_letters_are_not_lost():
    dashes = '<path d="M0 30 L120 30" stroke="black" stroke-width="4" stroke-dasharray="10 10"/>'
    assert ink(dashes).sum() == pytest.approx(240, abs=1)
    assert_like_resvg(svg('<text x="5" y="40" font-size="30">e\u0301\u200do\u0308</text>'))
    assert ink('<text x="5" y="40" font-size="30">שלום</text>').sum() > 100


def test_a_sign_that_the_font_lacks_comes_from_another(monkeypatch):
    monkeypatch.delattr(painter, "_paint_with_resvg")
    note = '<text x="5" y="40" font-size="24" {}>♬</text>'
    assert (
        ink(note.format('font-family="STIXGeneral" font-weight="bold"')) == ink(note.format(""))
    ).all()


@pytest.mark.parametrize(
    ("name", "content"), [("t.abc", SONG), ("t.mid", midi())], ids=["abc", "midi"]
)
def test_whole_pictures_need_no_resvg_and_look_like_it(tmp_path, monkeypatch, name, content):
    found = symseg.find_sections(put(tmp_path, {name: content}) / name, method="eight_bars")
    monkeypatch.delattr(painter, "_paint_with_resvg")
    assert_like_resvg(to_svg(found).decode())


def test_a_picture_does_not_depend_on_the_one_before(tmp_path):
    folder = put(tmp_path, {"t.abc": SONG, "t.mid": midi()})
    song, other = (symseg.find_phrases(folder / n, method="rests") for n in ("t.abc", "t.mid"))
    to_svg(other)
    with ThreadPoolExecutor(1) as fresh:
        assert to_svg(song) == fresh.submit(to_svg, song).result()


@given(*[st.integers(-2000, 2000).map(lambda tenths: tenths / 10)] * 4)
def test_a_box_covers_its_area_and_stops_at_the_border(x, y, width, height):
    width, height = abs(width), abs(height)
    area = np.ptp(np.clip([x, x + width], 0, 120)) * np.ptp(np.clip([y, y + height], 0, 60))
    box = f'<rect x="{x}" y="{y}" width="{width}" height="{height}"/>'
    assert ink(box).sum() == pytest.approx(area, abs=1)


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 20), st.integers(1, 4))))
def test_a_roll_strokes_each_pixel_of_its_notes_once(notes):
    lefts, lengths, ys = np.reshape(notes, (-1, 3)).T.astype(float)
    strokes = _strokes(lefts, lefts + lengths, ys, 120).replace("h", " ").split("M")[1:]
    drawn = [[round(float(number)) for number in stroke.split()] for stroke in strokes]
    wanted = {(x + step, y) for x, length, y in notes for step in range(length)}
    assert sorted((x + step, y) for x, y, length in drawn for step in range(length)) == sorted(
        wanted
    )
