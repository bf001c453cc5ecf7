import csv
import io
from pathlib import Path

import pytest
from band import band_midi
from browser import Keys
from tunes import PHRASE_NOTES, kern, midi, put, read, run

import symseg
from symseg.segmentation import Segmentation

NAME = '=B "x", <i>é'


def rows_of(labels):
    return list(csv.reader(io.StringIO(labels.read_text("utf-8-sig"))))[1:]


def notes_in(labels, tune):
    (found,) = symseg.segment_files("phrases", tune, labels=labels)
    return [boundary.note for boundary in found.boundaries]


@pytest.fixture
def tune(tmp_path):
    path = put(tmp_path, {"t.krn": kern(marked=True)}) / "t.krn"
    symseg.find_phrases(path, method="rests").save(path.with_suffix(".html"))
    return path


def starts(browser):
    return [text.split(" · ")[1] for text in browser.texts("#list button")]


def test_keys_add_move_delete_rename_and_undo(browser, tune, tmp_path):
    browser.open(tune.with_suffix(".html"))
    found = starts(browser)
    browser.press("." * 11, "a")
    browser.press(Keys.RIGHT, holding=[Keys.SHIFT])
    browser.press("r", NAME, Keys.ENTER, Keys.RIGHT, Keys.DELETE)
    assert starts(browser) == [found[0], "bar 4, beat 3", found[2]]
    browser.press("zzzz", holding=[Keys.CONTROL])
    assert starts(browser) == found
    browser.press("zzz", holding=[Keys.CONTROL, Keys.SHIFT])
    browser.reload()
    assert starts(browser) == [found[0], "bar 4, beat 3", *found[1:]]
    assert NAME in browser.texts("#sheet b")
    labels = browser.save_labels(tmp_path / "labels.csv")
    assert rows_of(labels)[1] == [str(tune), "phrases", "4", "3", "", f"'{NAME}"]
    against_marks = symseg.evaluate("phrases", tune, predictions=labels)
    assert [score.f_score for score in against_marks.scores] == [100, 100]
    browser.press(Keys.RIGHT, Keys.ENTER)
    assert [pitch for _, pitch in browser.heard()][:2] == [74, 76]


def test_a_pointer_adds_and_drags_with_snapping(either_width, tune, tmp_path):
    browser = either_width
    browser.open(tune.with_suffix(".html"))
    browser.click("#correct")
    browser.click('.tint[data-segment="0"]', 0.5)
    assert browser.heard() == []
    browser.click("#add")
    (added, *_) = notes_in(browser.save_labels(tmp_path / "1.csv"), tune)
    assert 2 < added < 20
    # To just beside the very first note, which is as far as it can go.
    first = browser.point('#sheet .band[data-segment="0"]', 0.0)
    browser.drag(browser.point(".grip"), first)
    assert notes_in(browser.save_labels(tmp_path / "2.csv"), tune) == [1, 23, 35]
    for button in ("#later", "#later", "#undo"):
        browser.click(button)
    assert notes_in(browser.save_labels(tmp_path / "3.csv"), tune) == [2, 23, 35]
    browser.click("#remove")
    assert (browser.text("#save"), len(starts(browser))) == ("Save labels", 3)


def test_a_performance_is_saved_by_time_and_gets_marked_copies(browser, tmp_path, capfd):
    tune = put(tmp_path, {"t.mid": midi(played=1)}) / "t.mid"
    symseg.find_phrases(tune, method="rests").save(tmp_path / "t.html")
    browser.open(tmp_path / "t.html")
    browser.press("." * 13, "a")
    labels = browser.save_labels(tmp_path / "labels.csv")
    assert float(rows_of(labels)[1][4]) == pytest.approx(7, abs=0.02)
    copy = tmp_path / "copy.krn"
    assert run(capfd, "phrases", tune, "--labels", labels, "-o", copy).code == 0
    scored = symseg.evaluate("phrases", copy, methods=[lambda piece: piece.onset[PHRASE_NOTES]])
    assert scored.scores[1].f_score == 100


def test_all_levels_show_together_and_stay_nested(browser, tmp_path):
    song = put(tmp_path, {"s.mid": band_midi(form="ABA")}) / "s.mid"

    def form(piece):
        fine = Segmentation([16.0, 32.0, 64.0], labels=tuple("abca"))
        names = "verse", "chorus", "verse"
        return Segmentation([32.0, 64.0], [0.9, 0.6], tuple("ABA"), names, [0.8] * 3, fine)

    symseg.analyze(song, section_method=form, phrase_method="rests").save(tmp_path / "s.html")
    browser.open(tmp_path / "s.html")
    assert "B, chorusname 80%, start 90%" in browser.texts('#sheet .band[data-level="sections"]')
    browser.press("1", Keys.RIGHT)
    browser.press(Keys.RIGHT, holding=[Keys.SHIFT])
    browser.press("r", "B, bridge", Keys.ENTER, "....a", "c")
    labels = browser.save_labels(tmp_path / "labels.csv")
    assert {row[1] for row in rows_of(labels)} == {"sections", "subsections", "phrases"}
    (coarse,), (fine,) = (
        symseg.segment_files("sections", song, labels=labels, fine=fine) for fine in (False, True)
    )
    assert [(b.quarter, b.label, b.name) for b in coarse.boundaries] == [
        (36, "B", "bridge"),
        (52, None, None),
        (64, "A", "verse"),
    ]
    assert [b.quarter for b in fine.boundaries] == [16, 36, 52, 64]
    options = {"section_method": "eight_bars", "format": "annotated", "output": tmp_path / "out"}
    (whole,) = symseg.analyze_files(song, labels=labels, **options)
    assert [segment.parent for segment in whole.subsections] == [1, 1, 2, 3, 4]
    marks = read("s.mid", Path(whole.files[0]).read_bytes()).section_marks
    assert (list(marks), marks[36]) == ([0, 36, 52, 64], "Section 2 (B, bridge)")


def test_an_unfolded_piece_is_not_corrected(browser, tmp_path):
    tune = put(tmp_path, {"t.abc": "X:1\nM:2/4\nL:1/4\nK:C\n|:CD|Ez|FG|A2:|"}) / "t.abc"
    symseg.find_phrases(tune, method="rests", unfold=True).save(tmp_path / "t.html")
    browser.open(tmp_path / "t.html")
    found = starts(browser)
    browser.press(".a")
    assert starts(browser) == found and "--unfold" in browser.text("#status")
