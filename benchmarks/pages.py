"""How fast a long piece's page and a large index open and respond in Chromium.

Run `python benchmarks/pages.py [MUSIC...]`. Without music it takes a made-up band of ten minutes.
"""

import sys
import tempfile
from pathlib import Path

import symseg
from symseg.results.output import Guard
from symseg.results.pages.index import IndexEntry, write_index

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from band import band_midi
from browser import WIDE, Browser, Keys

_INDEXED = 5000


def measure(browser, page, keys):
    """The page's own processor time, which other work on the machine doesn't lengthen."""

    def busy():
        metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return next(1000 * row["value"] for row in metrics if row["name"] == "ThreadTime")

    browser.driver.get("about:blank")
    browser.open(page)
    opened = browser.js("return performance.getEntriesByType('navigation')[0].duration")
    browser.driver.execute_cdp_cmd("Performance.enable", {})
    slowest = 0.0
    for key in keys:
        browser.advance(0)
        before = busy()
        browser.press(key)
        browser.advance(0)
        slowest = max(slowest, busy() - before)
    print(f"{page.name}: opens in {opened:.0f} ms; its slowest key takes {slowest:.0f} ms of CPU")


def main(folder):
    (band := folder / "band.mid").write_bytes(band_midi(form="ABC" * 13))
    entries = []
    for number in range(_INDEXED):
        (page := folder / f"{number}.html").touch()
        title, counts = f"Tune {number}", {"phrases": 4}
        entries.append(IndexEntry(str(page), page.name, title, "AB", counts, number % 97 / 97))
    browser = Browser(folder)
    try:
        browser.resize(WIDE)
        for music in map(Path, sys.argv[1:] or [band]):
            symseg.analyze(music).save(page := folder / f"{music.stem}.html")
            measure(browser, page, [Keys.RIGHT, ".", "a", Keys.DELETE, " ", " "])
        measure(browser, write_index(entries, folder, "phrases", Guard([], False)), "/tune 12")
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
