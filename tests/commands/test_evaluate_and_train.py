import json

import pytest
from band import band_midi
from folk_songs import kern_song
from tunes import PHRASE_NOTES, abc, kern, meta, midi, musicxml, put, run, xml_note, xml_score

import symseg

# After rests there are two boundaries, both right, of the tune's three.
RESTS_SCORE = {"paper": (100, 75), "strict": (100, 66.7)}

pytestmark = pytest.mark.usefixtures("here")


def scores(evaluation):
    assert evaluation.skipped == []
    return {s.convention: (round(s.precision, 1), round(s.recall, 1)) for s in evaluation.scores}


def with_notations(marks):
    """The MusicXML tune, with notations on some of its sung notes."""
    parts = musicxml().split("<lyric>")
    marked = [
        part + f"<notations>{marks.get(note, '')}</notations>"
        for note, part in enumerate(parts[:-1])
    ]
    return "<lyric>".join([*marked, parts[-1]])


BREATHS = {note - 1: "<articulations><breath-mark/></articulations>" for note in PHRASE_NOTES}
SLURS = dict.fromkeys([0, *PHRASE_NOTES], '<slur type="start"/>')
SLURS |= dict.fromkeys([11, 22, 34, 45], '<slur type="stop"/>')
MARKED = {
    "braces.krn": kern(marked=True),
    "lines.abc": abc(),
    "breaths.xml": with_notations(BREATHS),
    "slurs.xml": with_notations(SLURS),
    "markers.mid": midi(played=2, extra=[(time, meta(6, b"next")) for time in (14, 26, 38)]),
}


@pytest.mark.parametrize("name", MARKED)
def test_marks_in_the_files_are_the_reference(here, name):
    assert (
        scores(symseg.evaluate("phrases", put(here, {name: MARKED[name]}), methods=["rests"]))
        == RESTS_SCORE
    )


def test_a_melisma_is_not_a_phrase_mark(here):
    put(here, {"t.xml": with_notations({2: '<slur type="start"/>', 3: '<slur type="stop"/>'})})
    ((_, reason),) = symseg.evaluate("phrases", here, methods=["rests"]).skipped
    assert "no phrase marks" in reason


LABELS = {
    "notes.csv": "source,note\nt.krn,12\nt.krn,23\nt.krn,35\n",
    "excel.csv": "\ufeffSource;Quarter\r\n;\r\n"
    + "".join(f"tunes\\t.krn;{quarter}\r\n" for quarter in (12, 24, 36)),
    "lines.jsonl": json.dumps(
        {"source": "t.krn", "boundaries": [{"note": n} for n in PHRASE_NOTES]}
    ),
    "tapped/t.lab": "0 6.1 a\n6.1 11.9 b\n11.9 18.05 c\n18.05 24 d\n",
}


@pytest.mark.parametrize("name", LABELS)
def test_labels_may_come_from_a_file_of_their_own(here, name):
    put(here, {"tunes/t.krn": kern(), name: LABELS[name]})
    labels = name.partition("/")[0]
    assert (
        scores(symseg.evaluate("phrases", "tunes", methods=["rests"], labels=labels)) == RESTS_SCORE
    )


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("source,note\nother.krn,3\n", "no entry"),
        ("source,note\nt.krn,300\n", "doesn't have"),
        ("source,note,quarter\nt.krn,13,12\n", "note 13 is not at quarter 12"),
    ],
)
def test_labels_that_dont_fit_are_reported(here, table, cause):
    put(here, {"t.krn": kern(), "l.csv": table})
    evaluation = symseg.evaluate("phrases", "t.krn", methods=["rests"], labels="l.csv")
    assert evaluation.scores == [] and cause in evaluation.skipped[0].reason


@pytest.mark.parametrize("cell", ["", "nan", "-1", "about 12"])
def test_a_cell_without_a_position_stops_the_run(here, cell):
    put(here, {"t.krn": kern(), "l.csv": f"source,note\nt.krn,23\nt.krn,{cell}\n"})
    with pytest.raises(symseg.SymsegError, match=r"l\.csv: row 3"):
        symseg.evaluate("phrases", "t.krn", methods=["rests"], labels="l.csv")


def test_one_entry_cant_label_two_files(here):
    put(here, {"a/t.krn": kern(), "b/t.krn": kern(), "l.csv": LABELS["notes.csv"]})
    evaluation = symseg.evaluate("phrases", ["a", "b"], methods=["rests"], labels="l.csv")
    assert ["ambiguous" in reason for _, reason in evaluation.skipped] == [True, True]


def test_a_row_with_a_mistyped_source_is_reported(here):
    put(here, {"t.krn": kern(), "l.csv": "source,note\nt.krn,12\ntt.krn,23\n"})
    evaluation = symseg.evaluate("phrases", "t.krn", methods=["rests"], labels="l.csv")
    assert evaluation.skipped == [("l.csv", "no piece was found for tt.krn")]


@pytest.mark.parametrize(("name", "cell"), [("'Tis.krn", "'Tis.krn"), ("=t.krn", "'=t.krn")])
def test_only_a_spreadsheets_apostrophe_is_dropped(here, name, cell):
    put(here, {name: kern(), "l.csv": LABELS["notes.csv"].replace("t.krn", cell)})
    evaluation = symseg.evaluate("phrases", name, methods=["rests"], labels="l.csv")
    assert scores(evaluation) == RESTS_SCORE


def test_bar_0_means_no_boundaries_even_without_a_pickup(here):
    put(here, {"t.abc": "X:1\nM:4/4\nK:C\nC8|D8|E8|", "l.csv": "source,bar\nt.abc,0\n"})
    evaluation = symseg.evaluate("sections", "t.abc", methods=["eight_bars"], labels="l.csv")
    assert evaluation.skipped == [] and evaluation.scores[0].pieces == 1


@pytest.mark.parametrize(
    "words",
    [
        ["-o", "p.jsonl"],
        ["-o", "p.csv"],
        ["-o", "p.parquet"],
        ["-f", "lab", "-o", "p"],
        ["-f", "jams", "-o", "p"],
    ],
)
def test_our_own_output_scores_like_the_method(capfd, here, words):
    put(
        here,
        {
            "in/t.krn": kern(marked=True),
            "in/t.mid": MARKED["markers.mid"],
            "in/b.abc": abc() + abc(number=2),
        },
    )
    run(capfd, "phrases", "in", "-m", "rests", *words)
    done = run(
        capfd, "evaluate", "phrases", "in", "-m", "rests", "--predictions", words[-1], "-f", "jsonl"
    )
    rows = [json.loads(line) for line in done.out.splitlines()]
    assert [row.pop("method") for row in rows] == ["rests", "rests", words[-1], words[-1]]
    assert (
        done.code == 0
        and rows[:2] == rows[2:]
        and (rows[1]["pieces"], rows[1]["f_score"]) == (4, 80)
    )


def test_sections_are_scored_by_the_bar(capfd, here):
    rehearsal = "<direction><direction-type><rehearsal>B</rehearsal></direction-type></direction>"
    bars = [rehearsal * (bar in (8, 17)) + xml_note("C", 4, 4) for bar in range(24)]
    put(here, {"s.xml": xml_score(("A", bars))})
    done = run(capfd, "evaluate", "sections", "s.xml", "-m", "eight_bars")
    table = [line.split()[:6] for line in done.out.splitlines()[1:]]
    assert table == [
        ["eight_bars", "exact", "1", "50.0", "50.0", "50.0"],
        ["eight_bars", "one_bar", "1", "100.0", "100.0", "100.0"],
    ]


def halved(number):
    """A tradition whose phrases are one bar long, where the shipped model expects more."""
    return (
        kern_song(number)
        .replace("{", "")
        .replace("}", "")
        .replace("=\n", "=\n{")
        .replace("{*-", "*-")
    )


def test_a_model_trained_on_a_tradition_does_better_on_it(capfd, here):
    put(here, {f"{'train' if n < 30 else 'test'}/{n}.krn": halved(n) for n in range(42)})
    put(here, {"train/plain.krn": kern()})
    done = run(capfd, "train", "phrases", "train", "-o", "m.safetensors")
    assert (
        done.code == 1
        and "plain.krn: it has no phrase marks" in done.err
        and "on 30 pieces" in done.err
    )
    before, after = (
        symseg.evaluate("phrases", "test", model=m).scores[1] for m in (None, "m.safetensors")
    )
    assert after.f_score > max(before.f_score + 10, 90)


def test_training_without_labels(capfd, here):
    put(here, {f"in/{n}.krn": kern_song(n).replace("{", "").replace("}", "") for n in range(12)})
    done = run(capfd, "train", "phrases", "in", "-o", "m.safetensors")
    assert done.code == 2 and "'unsupervised'" in done.err and not (here / "m.safetensors").exists()
    assert (
        run(capfd, "train", "phrases", "in", "-m", "unsupervised", "-o", "m.safetensors").code == 0
    )
    assert symseg.find_phrases("in/0.krn", method="unsupervised", model="m.safetensors").boundaries


def test_sections_are_trained_without_labels_too(here):
    put(here, {f"in/{seed}.mid": band_midi(seed=seed) for seed in range(2)})
    training = symseg.train("sections", "in", "m.safetensors", method="unsupervised")
    form = symseg.find_sections("in/0.mid", method="unsupervised", model=training.model)
    assert training.pieces == 2 and form.boundaries
