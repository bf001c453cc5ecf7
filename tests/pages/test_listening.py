import pytest
from band import band_midi
from browser import PHONE, Keys
from tunes import NOTES, abc, kern, put

import symseg

# At 120 quarters a minute, the phrases after the rests start at these seconds.
SECOND, THIRD, END = 12.0, 18.0, 24.0
HEAD = "X:1\nM:4/4\nL:1/4\nK:C\n"
ENDINGS = HEAD + "|:CDEF|1 G4:|2 A4||\n|:cdef|g4:|"
TITLE = '</title></script><img src=x onerror="rig=1"><!-- & $x é'


def page_of(folder, name, content, task="phrases", method="rests", **options):
    find = symseg.find_phrases if task == "phrases" else symseg.find_sections
    find(put(folder, {name: content}) / name, method=method, **options).save(folder / "page.html")
    return folder / "page.html"


@pytest.fixture(scope="module")
def waltz(tmp_path_factory):
    return page_of(tmp_path_factory.mktemp("waltz"), "t.krn", kern())


def notes_between(start, end):
    return [(time / 2 - start, pitch) for time, _, pitch in NOTES if start <= time / 2 < end]


def from_first(heard):
    return [(round(time - heard[0][0], 3), pitch) for time, pitch in heard]


def pitches(browser):
    return [pitch for _, pitch in browser.heard()]


def test_a_click_plays_its_phrase_in_time_and_stops(either_width, waltz):
    browser = either_width
    browser.open(waltz)
    browser.click('.tint[data-segment="1"]')
    browser.advance(3.08)
    assert (browser.text("#clock"), browser.text("#play")) == ("0:15.0 / 0:24.0", "Pause")
    assert browser.text("#status").startswith("Phrase 2 · bar 8, beat 3 · 0:12.0")
    browser.advance(10)
    assert from_first(browser.heard()) == notes_between(SECOND, THIRD)
    assert browser.text("#play") == "Play"
    assert 0.05 < browser.loudness() < 1


def test_every_part_of_a_phrase_responds_and_all_is_within_the_window(either_width, waltz):
    browser = either_width
    browser.open(waltz)
    for selector, x, y, index in [
        ('.tint[data-segment="2"]', 0.9, 0.02, -1),
        ('#sheet .band[data-segment="0"]', 0.5, 0.5, 0),
        ('.tint[data-segment="1"]', 0.1, 1.1, 0),
    ]:
        browser.click(selector, x, y, index=index)
        start = [0, SECOND, THIRD][int(selector[-3])]
        assert pitches(browser)[:2] == [pitch for _, pitch in notes_between(start, END)[:2]]
    assert (
        browser.js(
            """const width = document.documentElement.clientWidth;
        return document.documentElement.scrollWidth <= width &&
          [...document.querySelectorAll("#sheet use")].filter((glyph) =>
            glyph.getBoundingClientRect().right <= width).length"""
        )
        == len(browser.texts("#sheet use"))
        > len(NOTES)
    )


def test_pause_resume_and_seek(either_width, waltz):
    browser = either_width
    browser.open(waltz)
    browser.click("#play")
    browser.advance(4.08)
    browser.press(" ")
    browser.heard()
    browser.advance(5)
    assert (browser.text("#clock")[:6], browser.heard()) == ("0:04.0", [])
    browser.press(" ")
    browser.advance(30)
    assert from_first(browser.heard()) == notes_between(4, END)
    browser.click("#seek", 20.1 / END)
    assert browser.text("#clock")[:4] == "0:20" and browser.text("#status").startswith("Phrase 3")
    browser.press(" ")
    browser.advance(10)
    assert pitches(browser)[-5:] == [pitch for _, pitch in notes_between(21, END)]


def test_a_loop_keeps_time_and_play_on_crosses_the_boundary(browser, waltz):
    browser.open(waltz)
    browser.press(Keys.RIGHT, "l", Keys.ENTER)
    browser.advance(14)
    once = notes_between(SECOND, THIRD)
    twice = once + [(time + THIRD - SECOND, pitch) for time, pitch in once]
    assert from_first(browser.heard())[: len(twice)] == twice
    assert browser.text("#clock")[:6] == "0:13.9"
    browser.press(Keys.ESCAPE, "l", "t", Keys.ENTER)
    browser.advance(8)
    assert browser.text("#status").startswith("Phrase 3")
    browser.advance(20)
    assert from_first(browser.heard()) == notes_between(SECOND, END)
    browser.press("t", Keys.RIGHT, "b")
    browser.advance(20)
    assert from_first(browser.heard()) == notes_between(SECOND - 3, SECOND + 3)


def test_repeats_are_played_and_a_segment_sounds_once_with_one_ending(browser, tmp_path):
    browser.open(page_of(tmp_path, "t.abc", ENDINGS, "sections", lambda piece: [16.0]))
    first, second = [60, 62, 64, 65], [72, 74, 76, 77, 79]
    browser.press(" ")
    browser.advance(20)
    assert pitches(browser) == [*first, 67, *first, 69, *second, *second]
    browser.press(Keys.ENTER)
    browser.advance(20)
    assert pitches(browser) == [*first, 67]
    browser.click('.tint[data-segment="0"]', 0.95)
    browser.advance(20)
    assert pitches(browser) == [*first, 69]


def test_a_section_plays_with_its_upbeat(browser, tmp_path):
    tune = HEAD + "|:G|CDEF|C3:|\n|:d|cBAG|c3:|"
    browser.open(page_of(tmp_path, "t.abc", tune, "sections", lambda piece: [17.0]))
    browser.press(Keys.RIGHT, Keys.ENTER)
    browser.advance(20)
    assert pitches(browser) == [74, 72, 71, 69, 67, 72]


def test_a_melody_plays_alone_or_with_its_band(browser, tmp_path):
    browser.open(page_of(tmp_path, "t.mid", band_midi(form="AB"), track=4))
    browser.press(Keys.ENTER)
    assert min(pitches(browser)) >= 60
    browser.press("m")
    assert min(pitches(browser)) < 48


def test_the_view_follows_a_long_piece_that_is_drawn_only_where_it_is_seen(browser, tmp_path):
    browser.resize(PHONE)
    browser.open(page_of(tmp_path, "t.mid", band_midi(form="ABC" * 13), track=4))
    assert browser.text("#clock") == "0:00.0 / 10:24.0"
    browser.until(lambda: browser.texts("#sheet svg"))
    assert len(browser.texts("#sheet svg")) < len(browser.texts(".row"))
    browser.press(" ")
    browser.js("rig.now = 400")
    browser.advance(0.1)
    assert len(browser.heard()) < 150  # what a stall missed isn't made up for
    assert browser.js(
        """const { top, bottom } = document.getElementById("playhead").getBoundingClientRect();
        return scrollY > 0 && top >= document.getElementById("panel").offsetHeight &&
          bottom <= innerHeight"""
    )
    browser.until(lambda: browser.texts(".row:has(#playhead) svg"))


def test_a_title_and_words_stay_text(browser, tmp_path):
    words = "</text></template><script>rig=1</script>"
    lines = abc(TITLE).split("\n")
    browser.open(page_of(tmp_path, "t.abc", "\n".join([*lines[:6], f"w: {words}", *lines[6:]])))
    browser.until(lambda: browser.texts("#sheet svg"))
    assert browser.driver.title == browser.text("h1") == TITLE
    assert words in browser.text("#sheet") and words in browser.text("#status")
    assert (browser.texts("img"), len(browser.texts("script"))) == ([], 3)
