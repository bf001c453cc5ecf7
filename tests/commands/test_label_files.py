"""Label files as people type and save them."""

import datetime
import io
import unicodedata

import numpy as np
import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from tunes import put

import symseg
from symseg.core.sources import Source
from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.entry import LeftOut
from symseg.corpora.store import read_corpus, write_corpus
from symseg.evaluation.metrics import count_hits_within
from symseg.evaluation.phrase_counts import count_phrases
from symseg.formats.documents import Document
from symseg.formats.labels.cells import read_position
from symseg.formats.labels.label_file import LabelFile

# After a pickup, bar n starts at quarter 4n - 3. A quarter note lasts a second.
TUNE = "X:1\nM:4/4\nL:1/4\nQ:1/4=60\nK:C\nG|" + "CDEF|G2zA|" * 12

pytestmark = pytest.mark.usefixtures("here")


def workbook(*rows, formats=(), copies=1):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this study"])
    for _ in range(copies):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


def entry(here, name, content, task="phrases", tune=TUNE, music="t.abc"):
    put(here, {music: tune, name: content})
    request = Request(task, {}, {"music": music, "labels": name})
    items = list(load_corpus(f"user_{task}").read(request))
    for item in items:
        if isinstance(item, LeftOut):
            raise symseg.SymsegError(item.detail)
    return items[0]


SAVED = {
    "comma.csv": "source;seconds\nt.abc;8,0\nt.abc;81,125\n",
    "quoted.csv": 'source,seconds\nt.abc,"8,0"\nt.abc,"81,125"\n',
    "sep.csv": "sep=;\nsource;seconds\nt.abc;8\nt.abc;81\n",
    "title.csv": "My labels; a, b; c\n\nFile name,Time (s)\nt.abc,8 s\n# unsure\nt.abc,81\n",
    "wide.tsv": "source\tseconds\r\nt.abc\t0:08\r\nt.abc\t1:21\r\n".encode("utf-16"),
    "calc.csv": "source,seconds\nt.abc,12:08:00 AM\nt.abc,01:21:00 AM\n",
    "hours.csv": "source,seconds\nt.abc,0:00:08\nt.abc,0:01:21.1\n",
    "spans.csv": "source,seconds\nt.abc,0:08 - 1:21\nt.abc,1:21-1:30\n",
    "beats.csv": "source,bar,beat\nt.abc,2,4\n,21,1\n",
    "joined.csv": "source,bar\nt,2:4\nt,m. 21 beat 1\n",
    "typed.xlsx": workbook(
        ["Title"],
        ["source", "seconds"],
        ["t.abc", datetime.time(0, 8)],
        [None, datetime.time(1, 21)],
        formats=[("B3", "h:mm"), ("B4", "h:mm")],
    ),
    "exact.xlsx": workbook(
        ["source", "seconds"], ["t.abc", 8.125], ["t.abc", datetime.time(0, 1, 21, 100_000)]
    ),
    "audacity/t.lab": "8,000000\t81,000000\tA\n\\\t100,0\t200,0\n81,000000\t90,000000\tB\n",
    "header/t.lab": "start,end,label\n0.0,8.0,A\n8.0,81.0,Verse 1\n81, 90, C\n".encode("utf-16"),
    "clock/t.lab": "0:08 A\n1:21 B\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_boundaries(here, name):
    assert entry(here, name, SAVED[name]).reference.tolist() == [8, 81]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("l.csv", "source,seconds\nt.abc,soon\n", r"row 2: seconds is 'soon'.*'source', 'seconds'"),
        ("l.csv", "Title\nsong,start\nt.abc,1\n", "columns found: 'song', 'start'"),
        ("l.csv", 'source,seconds\nt.abc,"1,234"\n', "row 2.*1234 for thousands"),
        ("l.csv", "source,seconds\nt.abc,8,5\n", "row 2: '5' lies beyond the last column"),
        ("l.csv", "source,bar\nt.abc,2.4\n", "row 2: bar is '2.4'.*9:3"),
        ("l.csv", "source,bar\n,2\n", "row 2: it has no source"),
        ("l.csv", "source,bar,bar\nt.abc,2,3\n", "more than one column gives the bar"),
        ("l.csv", 'source,bar,label\nt.abc,2,"A\nt.abc,4,B\n', "row 2: check the quotes"),
        ("l.csv", "source,bar\nt.abc,2\nt.abc,99\n", "row 3: it doesn't have a bar 99"),
        ("l.csv", "source,bar,beat\nt.abc,2,5\n", "row 2: it doesn't have a beat 5 in bar 2"),
        ("t.lab", "0 8 A\n8x 9 B\n", "row 2: seconds is '8x'"),
        ("l.xlsx", b"source,bar", "not a readable .xlsx"),
        ("l.xlsx", workbook(["source", "bar"], ["t", datetime.date(2020, 9, 16)]), "as text"),
        ("l.xlsx", workbook(["source", "bar"], ["t", 3], copies=2), "on two sheets"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_an_error_names_the_row_and_the_cause(here, name, content, message):
    with pytest.raises(symseg.SymsegError, match=message):
        entry(here, name, content)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**7), st.sampled_from(".,"))
def test_a_time_means_the_same_in_every_spelling(hundredths, mark):
    whole, fraction = hundredths // 100, f"{mark}{hundredths % 100:02}"
    grouped = f"{whole:,}".replace(",", ".,"[mark == "."])
    clock = f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
    for text in (whole, grouped, f"{whole // 60}:{whole % 60:02}", clock):
        position = read_position({"seconds": f"{text}{fraction}"}, "")
        assert position.seconds == pytest.approx(hundredths / 100)


@pytest.mark.parametrize("cell", ["1,200", "1.200", "1 200", "1200.0"])
def test_a_bar_may_have_its_thousands_marked(cell):
    assert read_position({"bar": cell}, "").bar == 1200


def test_bar_1_opens_the_first_section_and_names_are_kept(here):
    table = "source,name,bars\nt.abc,Verse,1-8\n,Chorus,9\u201316\n,Verse,mm. 17 to 24\n"
    found = entry(here, "l.csv", table, "sections")
    assert found.reference.tolist() == [33, 65]
    assert found.reference_labels == ("Verse", "Chorus", "Verse")


@pytest.mark.parametrize(("beats", "quarters"), [((2, 1), [4.5, 6]), ((4, 2), [4.5, 6.5])])
def test_six_eight_has_two_beats_unless_the_labels_count_further(here, beats, quarters):
    table = "source,bar,beat\nt,2,{}\nt,3,{}\n".format(*beats)
    tune = "X:1\nM:6/8\nL:1/8\nK:C\n" + "CDE FGA|" * 4
    assert entry(here, "l.csv", table, tune=tune).reference.tolist() == quarters


def test_a_phrase_given_by_its_bar_matches_any_boundary_in_that_bar(here):
    put(
        here,
        {
            "t.abc": TUNE,
            "l.csv": "source,bar\nt,2\nt,5\n",
            "p.csv": "source,quarter\nt,5\nt,8\nt,20\n",
        },
    )
    _, strict = symseg.evaluate("phrases", "t.abc", labels="l.csv", predictions="p.csv").scores
    assert (round(strict.precision), strict.recall) == (67, 100)


def test_a_stored_corpus_keeps_the_bar_and_one_note_for_training(here):
    write_corpus("c.parquet", [entry(here, "l.csv", "source,bar\nt,2\nt,5\n")])
    (stored,) = read_corpus("c.parquet")
    assert stored.reference.tolist() == [8, 17]
    assert stored.reference_spans.tolist() == [[5, 8], [17, 20]]
    found = stored.piece.note_at(np.array([5.0, 9, 19]))
    assert count_phrases([stored], [found]).tolist() == [[2, 3, 2]]
    pq.write_table(pq.read_table("c.parquet").drop_columns("reference_spans"), "old.parquet")
    (old,) = read_corpus("old.parquet")
    assert old.reference.tolist() == [8, 17] and old.reference_spans is None


@settings(derandomize=True, deadline=None)
@given(
    st.sets(st.integers(0, 12), min_size=1),
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 4)), min_size=1),
)
def test_spans_get_the_largest_matching(points, extents):
    points, spans = np.array(sorted(points)), np.cumsum(extents, axis=1)
    fits = csr_array((spans[:, :1] <= points) & (points <= spans[:, 1:]))
    assert count_hits_within(points, spans) == np.sum(maximum_bipartite_matching(fits) >= 0)


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_match_however_they_are_composed(here, typed, stored):
    table = unicodedata.normalize(typed, "source,quarter\nété.abc,8\n")
    music = unicodedata.normalize(stored, "été.abc")
    assert entry(here, "l.csv", table, music=music).reference.tolist() == [8]


def test_namesakes_are_told_apart_by_their_folders(here):
    put(here, {"l.csv": "source,note\n" + "".join(f"old/{n}/t,{n}\n" for n in range(3000))})
    labels = LabelFile("l.csv", "phrases")
    for number in range(3000):
        assert labels.take(Document(Source(f"{number}/t.mid", "")))[0].note == number
    with pytest.raises(symseg.SymsegError, match="ambiguous"):
        labels.take(Document(Source("t.mid", "")))
