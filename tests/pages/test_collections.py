import random

import numpy as np
from browser import Keys
from tunes import abc, put, run

import symseg
from symseg.results.output import Guard
from symseg.results.pages.index import IndexEntry, write_index
from symseg.segmentation import Segmentation

TITLES = {"a b#%.abc": "Reel <b>", "deep/é.abc": "Élégie", "z.abc": "March"}


def test_the_index_leads_through_the_least_certain_and_saves_them_all(either_width, tmp_path):
    def doubting(piece):
        trust = {"Reel <b>": 0.9, "Élégie": 0.2, "March": 0.5}[piece.title]
        return Segmentation(piece.onset[[23]], np.array([trust]))

    browser, pages = either_width, tmp_path / "pages"
    put(tmp_path / "in", {name: abc(title) for name, title in TITLES.items()})
    list(
        symseg.segment_files(
            "phrases", tmp_path / "in", method=doubting, formats=["html"], output=pages
        )
    )
    browser.open(pages / "index-phrases.html")
    assert browser.texts("td a") == ["Élégie", "March", "Reel <b>"]
    browser.follow(lambda: browser.click("td a"))
    browser.press("c")
    # As in a browser that keeps each file's storage apart.
    browser.js("localStorage.clear()")
    browser.follow(lambda: browser.click("#next"))
    assert (browser.text("h1"), browser.text("#place")) == ("March", "2 of 3, least certain first")
    browser.follow(lambda: browser.press("n"))
    browser.press(Keys.RIGHT, Keys.DELETE)
    browser.follow(lambda: browser.press("p"))
    assert browser.text("h1") == "March"
    browser.follow(lambda: browser.click("#index"))
    assert browser.texts(".done") == ["✓ done", "", "✓ done"]
    labels = browser.save_labels(tmp_path / "labels.csv")
    found = symseg.segment_files("phrases", tmp_path / "in", method="rests", labels=labels)
    assert [[b.note for b in piece.boundaries] for piece in found] == [[], [23], [23, 35]]
    browser.press("/", "elegie")
    assert browser.texts("td a") == ["Élégie"]
    browser.js("scrollTo(9999, 0)")
    assert browser.js("return scrollX") == 0


def test_an_index_of_thousands_shows_only_some_rows_and_finds_any(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("symseg.results.pages.index._put_links", lambda page, links: None)
    entries = [
        IndexEntry(str(tmp_path / f"{n}.html"), f"{n}.abc", f"Tune {n}", "AB", {}, 1 - n / 5000)
        for n in range(5000)
    ]
    browser.open(write_index(entries, tmp_path, "sections", Guard([], False)))
    assert (
        browser.texts("td a")[:2] == ["Tune 4999", "Tune 4998"] and len(browser.texts("tr")) < 500
    )
    browser.js("scrollTo(0, document.body.scrollHeight)")
    browser.until(lambda: "Tune 4850" in browser.texts("td a"))
    browser.press("/", "tune 1234")
    assert browser.texts("td a") == ["Tune 1234"]


def test_a_second_run_keeps_the_first_ones_index(tmp_path, capfd):
    put(tmp_path, {"a.abc": abc() + "\n" + abc(number=2), "b.abc": abc() + "\n" + abc(number=2)})
    for book, index in (("a.abc", "index-sections.html"), ("b.abc", "index-sections-2.html")):
        done = run(
            capfd, "sections", tmp_path / book, "-m", "eight_bars", "-f", "html", "-o", tmp_path
        )
        assert done.code == 0 and index in done.err
        assert f'"page":"{book[0]}-2.sections.html"' in (tmp_path / index).read_text("utf-8")


def made_up_tune(seed):
    """Four lines of seven notes, each closed by a long one."""
    dice = random.Random(seed)
    lines = ("{}{}{}{}|{}{}{}2|".format(*dice.choices("CDEFGABc", k=7)) for _ in range(4))
    return f"X:{seed}\nT:Tune {seed}\nM:4/4\nL:1/4\nK:C\n{''.join(lines)}\n\n"


def test_corrections_to_twenty_tunes_change_the_model_towards_them(browser, tmp_path, capfd):
    """This musician hears each phrase start two notes later than the model does."""
    books = {"seen.abc": range(1, 21), "new.abc": range(21, 31)}
    put(tmp_path, {name: "".join(map(made_up_tune, seeds)) for name, seeds in books.items()})
    seen, new, model = (tmp_path / name for name in (*books, "mine.safetensors"))
    assert run(capfd, "phrases", seen, "-f", "html", "-o", tmp_path, "-j", 1).code == 0
    browser.open(tmp_path / "seen-1.phrases.html")
    browser.driver.get(browser.driver.current_url + "?order=file")
    browser.reload()
    for number in books["seen.abc"]:
        found = len(browser.texts("#list button"))
        browser.press(
            *[Keys.RIGHT, Keys.DELETE] * (found - 1), Keys.LEFT, "..", (7 * "." + "a") * 3
        )
        browser.follow(lambda last=number == 20: browser.press("i" if last else "n"))
    labels = browser.save_labels(tmp_path / "labels.csv")
    assert run(capfd, "train", "phrases", seen, "--labels", labels, "-o", model, "-j", 1).code == 0
    truth = tmp_path / "truth.csv"
    truth.write_text(
        "source,note\n"
        + "".join(f"new.abc#{n},{note}\n" for n in books["new.abc"] for note in (9, 16, 23))
    )
    for book, wanted in ((seen, labels), (new, truth)):
        before, after = (
            symseg.evaluate("phrases", book, labels=wanted, model=own).scores[1]
            for own in (None, model)
        )
        assert before.pieces == len(books[book.name]) and after.f_score > before.f_score + 30
