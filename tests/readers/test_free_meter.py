"""Meter that stops in mid-piece, and returns."""

from pathlib import Path

import numpy as np
import pytest
from tunes import document, notes_of, put, read, run, xml_note, xml_score

from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import TASKS
from symseg.methods import load_method, method_table
from symseg.piece import Meter
from symseg.prepare.melody.extract import changes_within
from symseg.prepare.music import from_document

METERS = (Meter(0, 2, 4), Meter(8), Meter(18, 2, 4), Meter(26))
STRICT, FREE = ["CD", "EF", "GA", "GE"], ["CDEFG", "AGFED"]
PASSAGES = [(True, STRICT), (False, FREE)] * 2


def kern():
    lines = ["**kern"]
    for is_strict, bars in PASSAGES:
        lines.append("*M2/4" if is_strict else "*MX")
        lines += [token for bar in bars for token in [*(f"4{n.lower()}" for n in bar), "="]]
    return "\n".join([*lines, "*-"])


def abc():
    body = (f"M:{'2/4' if strict else 'none'}\n{'|'.join(bars)}|\n" for strict, bars in PASSAGES)
    return "X:1\nL:1/4\nK:C\n" + "".join(body)


def musicxml():
    measures = []
    for is_strict, bars in PASSAGES:
        time = "<beats>2</beats><beat-type>4</beat-type>" if is_strict else "<senza-misura/>"
        first, *others = ("".join(xml_note(step, 4, 1) for step in bar) for bar in bars)
        measures += [f"<attributes><time>{time}</time></attributes>{first}", *others]
    return xml_score(("Voice", measures))


FILES = {"t.krn": kern(), "t.abc": abc(), "t.musicxml": musicxml()}


@pytest.mark.parametrize("name", FILES)
def test_meter_stops_and_returns(name):
    piece = read(name, FILES[name]).piece
    assert piece.meters == METERS
    assert piece.bar_starts.tolist() == [0, 2, 4, 6, 8, 13, 18, 20, 22, 24, 26, 31]


def test_an_excerpt_never_opens_with_free_meter():
    assert changes_within(METERS, 10, 30) == (Meter(8, 2, 4), Meter(16))


def test_a_part_without_meter_isnt_cut_to_four_beats():
    free = "<attributes><time><senza-misura/></time></attributes>" + xml_note("C", 4, 4)
    parts = [(name, [free + xml_note("", 0, rest), free]) for name, rest in (("A", 2), ("B", 0))]
    assert read("t.xml", xml_score(*parts)).piece.bar_starts.tolist() == [0, 6]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("task", "name"), [(t, name) for t in TASKS for name in method_table(t)])
def test_every_shipped_method_takes_it(task, name):
    needs_model = hasattr(load_method(task, name), "NEEDS_MODEL")
    model = (
        Path(__file__).parents[1] / "stored/format1/ensemble.safetensors" if needs_model else None
    )
    piece = from_document(document("t.krn", kern())).for_task(task).subject
    assert piece.meters == METERS
    (found,) = ChosenMethod(task, name, model)([piece])
    assert np.all(np.diff([0, *found.quarters, piece.end]) > 0)


@pytest.mark.parametrize("output", ["kern", "musicxml", "midi"])
def test_conversion_keeps_its_bars(output, tmp_path, capfd):
    source, folder = put(tmp_path, {"t.abc": abc()}) / "t.abc", tmp_path / "out"
    assert run(capfd, "phrases", source, "--format", output, "-o", folder).code == 0
    (copy,) = folder.iterdir()
    piece, original = read(copy.name, copy.read_bytes()).piece, read("t.abc", abc()).piece
    assert notes_of(piece) == notes_of(original)
    assert piece.bar_starts.tolist() == original.bar_starts.tolist()
    assert output == "midi" or piece.meters == METERS
    assert run(capfd, "phrases", source, "--format", output, "--split", "-o", folder).code == 0
