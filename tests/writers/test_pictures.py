import xml.etree.ElementTree as ET

import numpy as np
import pytest
from chromium import probed
from matplotlib.image import imread
from tunes import AFTER_RESTS, NOTES, kern, put

import symseg

TITLE = '</title></script><script>document.title="run"</script> & $x \x01é'
# Runs after the page's own script. The sound goes offline, on a clock that the probe moves.
PROBE = """<script>
(async () => {
  const report = { title: document.title, errors: [], pitches: [] };
  addEventListener("error", (event) => report.errors.push(event.message));
  let now = 0;
  window.AudioContext = class extends OfflineAudioContext {
    constructor() { super(1, 8000 * 10, 8000); }
    get currentTime() { return now; }
    createOscillator() { oscillators.push(super.createOscillator()); return oscillators.at(-1); }
  };
  const oscillators = [], wait = () => new Promise((done) => setTimeout(done, 150));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pressed = () => all("button").map((b) => b.ariaPressed === "true");
  const click = (selector) =>
    document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  click('svg [data-segment="1"] *');
  report.afterClick = pressed();
  report.lit = [...new Set(all("svg .playing").map((e) => e.dataset.segment))];
  for (; now < 30 && pressed()[1]; now++) await wait();
  report.seconds = now;
  report.pitches = oscillators.map((o) => Math.round(69 + 12 * Math.log2(o.frequency.value / 440)));
  report.afterEnd = pressed();
  click('button[data-segment="0"]');
  report.afterButton = pressed();
  click('button[data-segment="0"]');
  report.afterSecondClick = pressed();
  report.width = document.querySelector("figure svg").getBoundingClientRect().width;
  report.requests = performance.getEntriesByType("resource").length;
  document.body.textContent = "REPORT" + JSON.stringify(report) + "END";
})();
</script>"""


@pytest.fixture
def tune(tmp_path):
    return put(tmp_path, {"t.krn": kern(TITLE)}) / "t.krn"


def find(task, path):
    if task == "phrases":
        return symseg.find_phrases(path, method="rests")
    return symseg.find_sections(path, method="eight_bars")


def test_the_score_colours_each_note_by_its_phrase(tune):
    find("phrases", tune).save(tune.with_suffix(".svg"))
    root = ET.parse(tune.with_suffix(".svg")).getroot()
    drawn = [int(note.get("data-segment")) for note in root.iterfind(".//{*}g[@class='note']")]
    assert drawn == np.searchsorted(AFTER_RESTS, np.arange(len(NOTES)), side="right").tolist()


@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_pictures_keep_the_title_as_text_and_show_each_segment(tune, task):
    found = find(task, tune)
    for suffix in (".svg", ".png"):
        found.save(tune.with_suffix(suffix))
    root = ET.parse(tune.with_suffix(".svg")).getroot()
    assert root.findtext("{*}text") == TITLE.replace("\x01", " ")
    assert root.find(".//{*}script") is None
    pixels = (imread(tune.with_suffix(".png"))[..., :3] * 255).round().reshape(-1, 3)
    for colour in ([0x00, 0x67, 0xA5], [0xC8, 0x50, 0x0A]):
        assert (pixels == colour).all(axis=1).sum() > 500


@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_the_page_plays_the_segment_that_is_clicked(tune, tmp_path, task):
    found, page = find(task, tune), tmp_path / "page.html"
    found.save(page)
    report = probed(page, PROBE)

    segment, count = found.segments[1], len(found.segments)
    inside = [
        pitch for time, _, pitch in NOTES if segment.start.quarter <= time < segment.end_quarter
    ]
    assert report["pitches"] == inside
    assert report["seconds"] == pytest.approx(segment.end_seconds - segment.start.seconds, abs=2.5)
    assert report["afterClick"] == [index == 1 for index in range(count)]
    assert report["afterButton"] == [index == 0 for index in range(count)]
    assert report["afterEnd"] == report["afterSecondClick"] == [False] * count
    assert report["title"].split() == TITLE.replace("\x01", " ").split()
    assert (report["lit"], report["errors"], report["requests"]) == (["1"], [], 0)
    assert report["width"] >= 800
