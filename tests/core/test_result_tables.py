import tracemalloc

from symseg.core.tables import write_table
from symseg.studies.thesis.example import choose_example


def test_cells_keep_their_kinds_beside_gaps(tmp_path):
    rows = [
        {"name": "007", "count": 2**60 + 1, "mixed": 3},
        {"name": "=1+1", "count": None, "mixed": -0.126},
        {"name": 'a,"b"\udce9', "flag": True},
    ]
    write_table(tmp_path / "table", rows)
    assert (tmp_path / "table").read_bytes().split(b"\n") == [
        b"name,count,mixed,flag",
        b"007,1152921504606846977,3,",
        b"'=1+1,,-0.13,",
        b'"a,""b""\\udce9",,,True',
        b"",
    ]


def test_a_listing_is_streamed_under_one_header(tmp_path):
    write_table(tmp_path / "table", [], ["file", "notes"])
    assert (tmp_path / "table").read_text() == "file,notes\n"
    rows = ({"file": f"{number:01000}", "notes": number} for number in range(20_000))
    tracemalloc.start()
    write_table(tmp_path / "table", rows, ["file", "notes"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "table").stat().st_size / 2
    lines = (tmp_path / "table").read_text().splitlines()
    assert [line.split(",")[1] for line in lines] == ["notes", *map(str, range(20_000))]


def test_names_that_look_like_numbers_or_gaps_come_back(tmp_path):
    kept = {"NA": 100, "007": 20, "=1": 9}
    rows = [{"file": name, "outcome": "kept", "notes": notes} for name, notes in kept.items()]
    write_table(tmp_path / "report", [*rows, {"file": "1", "outcome": "meter"}])
    chosen = [choose_example(tmp_path / "report", wanted) for wanted in (None, "007", "=1")]
    assert chosen == ["NA", "007", "=1"]
