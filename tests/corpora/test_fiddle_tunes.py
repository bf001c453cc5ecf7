"""The default run's section corpus: tunes with their repeats played."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.strains import UnclearFormError, played_tune
from symseg.corpora.titles import title_family
from symseg.formats.abc.reader import read_abc


def played(body):
    return played_tune(read_abc(f"X:1\nM:4/4\nL:1/4\nK:C\n{body}\n"))


def demo(size, meters):
    return list(load_corpus("demo").read(Request("sections", {}, {"size": size, "meters": meters})))


@pytest.mark.parametrize(
    ("signed", "in_full", "quarters", "names"),
    [
        (
            "G|C4|D4|E4|F3:|A|c4|d4|e4|f3|]",
            "G|C4|D4|E4|F3G|C4|D4|E4|F3A|c4|d4|e4|f3",
            [17, 33],
            "AAB",
        ),
        (
            "G|:C4|D4|E4|1F4:|\n[2 G4||c4|d4|e4|f4:|",
            "G|C4|D4|E4|F4|C4|D4|E4|G4|c4|d4|e4|f4|c4|d4|e4|f4",
            [17, 33, 49],
            "AABB",
        ),
        ('"Dsus"C4|"D"D4|E4|F4||c4|d4|e4|f4', "C4|D4|E4|F4|c4|d4|e4|f4", [16], "AB"),
    ],
)
def test_a_tune_equals_the_same_tune_written_in_full(signed, in_full, quarters, names):
    piece, strains = played(signed)
    wanted = read_abc(f"X:1\nM:4/4\nL:1/4\nK:C\n{in_full}\n").piece
    for field in ("onset", "duration", "pitch", "bar_starts", "end"):
        np.testing.assert_array_equal(getattr(piece, field), getattr(wanted, field), field)
    assert (strains.quarters.tolist(), "".join(strains.labels)) == (quarters, names)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('C4|D4|E4|F4:|c4|d4|e4|f4"D.C."|]', "a jump"),
        ("G|C4|D4|E4|F4:|c4|d4|e4|f4|]", "don't add up"),
        ("|:C4|D4|E4|F4||c4|d4|e4|f4:|", "doesn't close"),
        ("C4|D4|E4|1F4:|2G4|c4|d4|e4|f4|]", "doesn't close"),
        ("C4|D4|E4|1,3F4:|2G4||c4|d4|e4|f4|]", "endings other than"),
        ("C4|D4|E4|F4:|", "fewer than two"),
    ],
)
def test_what_needs_a_guess_is_refused(body, cause):
    with pytest.raises(UnclearFormError, match=cause):
        played(body)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(4, 9), st.booleans()), min_size=2, max_size=5))
def test_no_split_bar_gives_a_strain_away(strains):
    piece, found = played(
        "".join(f"G|{'C4|' * (n - 1)}D3{':|' if r else '||'}" for n, r in strains)
    )
    lengths = [4 * bars for bars, repeats in strains for _ in range(1 + repeats)]
    assert found.quarters.tolist() == (1 + np.cumsum(lengths)[:-1]).tolist()
    assert set(np.diff(piece.bar_starts[1:])) == {4}
    assert not len(piece.strain_starts)
    assert not len(piece.bar_numbers)


def test_spellings_of_a_title_are_one_family():
    titles = ("The Blackbird", "BLACKBIRD, THE.", "Black-bird -- Hornpipe", "The Thrush")
    assert [title_family(title) for title in titles] == [*["blackbird"] * 3, "thrush"]


def test_a_small_demo_has_every_split_and_only_the_meters_asked_for():
    results = demo(30, ["4/4"])
    tunes = [tune for tune in results if isinstance(tune, Entry)]
    assert len(tunes) == 30
    assert {tune.split for tune in tunes} == {"train", "validation", "test"}
    assert {meter[1:] for tune in tunes for meter in tune.piece.meters} == {(4, 4)}
    assert "meter" in {tune.outcome for tune in results if not isinstance(tune, Entry)}
    any_meter = [tune for tune in demo(10, None) if isinstance(tune, Entry)]
    assert len({tune.piece.meters for tune in any_meter}) > 1
