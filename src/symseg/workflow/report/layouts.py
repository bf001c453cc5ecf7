"""The tables that have a shape of their own: the paper's, the thesis's and the leaderboards."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from symseg.workflow.report.plain_layout import (
    Record,
    cells,
    convention_heading,
    in_words,
    note_of,
    plain_table,
)
from symseg.workflow.report.table import Best, Block, Heading, PrintedTable

Records = Sequence[Record]
Tables = Iterator[PrintedTable]

_MEASURED, _QUOTED = "This run", "Published (quoted)"
_SCORES = {"precision": "Precision", "recall": "Recall", "f_score": "F-Score", "r_value": "R-Value"}
_THESIS_SCORES = {"precision": "Precision", "recall": "Recall", "f": "F1 Score"}
_TRAINED = ", trained on "  # in the name of a column of the compact leaderboard
_SEARCHES = {"pelt": "PELT", "binseg": "BinSeg"}


def printed_tables(path: Path, records: Records) -> list[PrintedTable]:
    layout = LAYOUTS.get(path.stem)
    return list(layout(records)) if layout and records else [plain_table(records)]


def _grouped(records: Records, *names: str) -> dict[tuple[str, ...], list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(record[name] for name in names)].append(record)
    return groups


def _beside_the_paper(first: str, names: Sequence[str]) -> list[Heading]:
    return [Heading(first), *(Heading(n, span) for span in (_MEASURED, _QUOTED) for n in names)]


def _score_cells(records: Records, first: str) -> list[list[str]]:
    return cells(records, [first, *_SCORES, *(f"published_{name}" for name in _SCORES)])


def _meter_shares(records: Records) -> Tables:
    columns = [Heading("Meter"), Heading("Songs", _MEASURED), Heading("Percentage", _MEASURED)]
    rows = cells(records, ["meter", "songs", "percentage", "published_percentage"])
    yield PrintedTable([*columns, Heading("Percentage", _QUOTED)], [Block(rows)], note_of(records))


def _other_methods(records: Records) -> Tables:
    def printed(record: Record) -> Record:
        """The paper has whole numbers here, which a quoted row repeats as its own scores."""
        whole = {name: record[name].removesuffix(".00") for name in record if "published" in name}
        return record | whole | dict.fromkeys(_SCORES if record["source"] == "quoted" else (), "")

    blocks = [
        Block(_score_cells([*map(printed, group)], "model"), kind.capitalize())
        for (kind,), group in _grouped(records, "kind").items()
    ]
    note = note_of([record for record in records if record["source"] != "quoted"])
    yield PrintedTable(_beside_the_paper("Model", [*_SCORES.values()]), blocks, note)


def _scores(records: Records) -> Tables:
    first = next(iter(records[0]))
    columns = _beside_the_paper(first.capitalize(), [*_SCORES.values()])
    yield PrintedTable(columns, [Block(_score_cells(records, first))], note_of(records))


def _scores_by_meter(records: Records) -> Tables:
    suffix = " published_f_score"
    models = [name.removesuffix(suffix) for name in records[0] if name.endswith(suffix)]
    rows = cells(records, ["meter", *models, *(model + suffix for model in models)])
    yield PrintedTable(_beside_the_paper("Meter", models), [Block(rows)], note_of(records))


def _searches(records: Records) -> Tables:
    measured = [record for record in records if record["source"] == "measured"]
    quoted = {record["method"]: record for record in records if record["source"] != "measured"}
    spans = [convention_heading(name) for (name,) in _grouped(measured, "tolerance")]
    columns = [Heading(n, span) for span in (*spans, _QUOTED) for n in _THESIS_SCORES.values()]
    blocks = []
    groups = _grouped(measured, "group", "files")
    for (group, files), members in groups.items():
        rows = []
        for (method, penalty), scores in _grouped(members, "method", "penalty").items():
            # The thesis has no groups, so its figures stand once.
            sources = [*scores, quoted.pop(method, {})]
            values = [source.get(name, "") for source in sources for name in _THESIS_SCORES]
            rows.append([_SEARCHES.get(method, method), penalty.removesuffix(".00"), *values])
        blocks.append(Block(rows, f"{group}, {files} files" * (len(groups) > 1)))
    yield PrintedTable(
        [Heading("Algorithm"), Heading("Penalty"), *columns], blocks, note_of(measured)
    )


def _noise(records: Records) -> Tables:
    columns = [Heading(name) for name in ("Noise Level", *_SEARCHES.values())]
    yield PrintedTable(
        columns, [Block(cells(records, ["noise_level", *_SEARCHES]))], note_of(records)
    )


def _all_meters(records: Records) -> Tables:
    yield plain_table([record for record in records if record["meter"] == "all"])


def _music(record: Record) -> str:
    return ", ".join(filter(None, (record[name] for name in ("music", "group", "level"))))


def _every_score(records: Records) -> Tables:
    place = ("task", "corpus", "music", "group", "level", "split", "pieces")
    groups = _grouped(records, *place).values()
    shown = [name for name in records[0] if name not in (*place, "labels")]
    table = plain_table([{name: r[name] for name in shown} for group in groups for r in group])
    rows, blocks = iter(table.rows), []
    for group in groups:
        first = group[0]
        heading = f"{in_words(first['task'])} of {_music(first)}"
        heading += f" ({first['split']}: {first['pieces']} pieces)"
        blocks.append(Block(list(islice(rows, len(group))), heading))
    yield table._replace(blocks=blocks)


def _compact_leaderboard(records: Records) -> Tables:
    names = list(records[0])
    every_run = names[names.index("pieces") + 1 : names.index("published")]
    facts = ["convention", "split", "pieces"]
    for (task,), group in _grouped(records, "task").items():
        runs = _ranked(every_run, group)
        columns = [Heading("Music")]
        for method, _, corpus in (run.partition(_TRAINED) for run in runs):
            columns.append(Heading(method, f"Trained on {corpus}" if corpus else "As shipped"))
        quoted = ["published"] * any(record["published"] for record in group)
        columns += [Heading("Published", "Quoted")] * len(quoted)
        columns += (Heading(in_words(name)) for name in facts)
        rows = [
            [_music(record), *_with_best(record, runs), *(record[n] for n in (*quoted, *facts))]
            for record in group
        ]
        yield PrintedTable(columns, [Block(rows)], subtitle=in_words(task))


def _ranked(runs: Sequence[str], records: Records) -> list[str]:
    """Those that have scores, with the shipped methods first, and then the best first."""
    totals = {run: sum(float(record[run] or 0) for record in records) for run in runs}
    scored = [run for run in runs if any(record[run] for record in records)]
    return sorted(scored, key=lambda run: (run.partition(_TRAINED)[2], -totals[run]))


def _with_best(record: Record, runs: Sequence[str]) -> list[str]:
    best = max((record[run] for run in runs if record[run]), key=float, default=None)
    return [Best(best) if record[run] == best else record[run] for run in runs]


LAYOUTS: dict[str, Callable[[Records], Tables]] = {
    "leaderboard": _every_score,
    "leaderboard_compact": _compact_leaderboard,
    "phrases_leaderboard": _all_meters,
    "table1": _meter_shares,
    "table2": _other_methods,
    "table3": _scores,
    "table4": _scores,
    "table5": _scores,
    "table6": _scores_by_meter,
    "table7_1": _searches,
    "table7_2": _noise,
}
