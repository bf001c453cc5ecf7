"""What each command does: it calls the API, and prints."""

import csv
import json
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symseg.api.batch import Kept, find_each, kept, run_batch
from symseg.api.find import Finder, LevelFinder, open_beats, with_labels
from symseg.api.keywords import formats_to_write, with_penalty
from symseg.api.segmenters import ChosenMethod
from symseg.cli.account import Account
from symseg.cli.console import discard_output
from symseg.core.errors import Skipped, SymsegError
from symseg.core.markup import printable
from symseg.core.tables import csv_cell
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document
from symseg.formats.table import FORMATS
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import from_document, only_document
from symseg.results.output import Guard, check_writable
from symseg.results.table import (
    ANALYSIS_TABLES,
    FILE_FORMATS,
    NOTE_TABLES,
    TABLE_FORMATS,
    TABLES,
    writer_of,
)

if TYPE_CHECKING:
    from symseg.evaluation.tally import Score


def run_command(args: Namespace) -> int:
    files = ("model", "section_model", "phrase_model", "labels", "predictions", "beats")
    given = [vars(args).get(name) for name in files]
    guard = Guard([*args.paths, *filter(None, given)], args.overwrite)
    output = vars(args).get("output")
    if args.skipped and output and Path(args.skipped).resolve() == Path(output).resolve():
        raise SymsegError(f"{output}: given for both --output and --skipped")
    with ExitStack() as stack:
        listing = stack.enter_context(guard.open(Path(args.skipped))) if args.skipped else None
        account = Account(args.paths, args.quiet, listing)
        if args.command == "beats":
            from symseg.cli.beats import run_beats

            return run_beats(args, account, guard)
        if args.command == "train":
            return _train(args, account)
        if args.command == "evaluate":
            return _evaluate(args, account)
        return _segment(args, account, guard)


def _finder(args: Namespace) -> Finder:
    if args.command == "analyze":
        from symseg.api.analysis import AnalysisOptions, analyzer

        options = {name: vars(args)[name] for name in AnalysisOptions.__annotations__}
        return with_labels(analyzer(args.paths, **options), args.labels, args.paths)
    settings = with_penalty(None, args.penalty)
    segmenter = ChosenMethod(
        args.task, args.method, args.model, args.granularity, settings, args.fine
    )
    wanted = notes_wanted(args.track, args.style, segmenter.hears_textures)
    beats = open_beats(args.beats, args.paths)
    finder = LevelFinder(args.task, segmenter, wanted, args.unfold, beats)
    return with_labels(finder, args.labels, args.paths, args.fine)


def _table_writer(args: Namespace, name: str) -> Any:
    if args.notes and name not in NOTE_TABLES:
        raise SymsegError(f"--notes gives a table in one of the formats {', '.join(NOTE_TABLES)}")
    own = ANALYSIS_TABLES if args.command == "analyze" else TABLES
    return writer_of(name, NOTE_TABLES if args.notes else own)


def _chosen_formats(args: Namespace) -> tuple[str, list[str]]:
    """The format of the table, and those of the files for each piece."""
    suffix = Path(args.output or "").suffix.lower()
    names = formats_to_write(args.format or [], args.split)
    if not names and suffix[1:] in TABLE_FORMATS:
        names = [suffix[1:]]
    tables = [name for name in names if name in TABLE_FORMATS]
    files = [name for name in names if name in FILE_FORMATS]
    if len(tables) > 1:
        raise SymsegError(f"choose one of {', '.join(tables)}")
    if files and suffix[1:] in TABLE_FORMATS and not Path(args.output).is_dir():
        raise SymsegError(f"{args.output}: with {files[0]} files to write, give -o a folder")
    if "parquet" in tables and (files or (not args.output and sys.stdout.isatty())):
        raise SymsegError("parquet needs a file of its own: -o NAME.parquet, and no other format")
    return (tables or ["csv" if args.notes else "table"])[0], files


def _segment(args: Namespace, account: Account, guard: Guard) -> int:
    suffix = Path(args.output or "").suffix.lower()
    if (suffix in FORMATS or suffix[1:] in FILE_FORMATS) and not Path(args.output).is_dir():
        return _segment_into_file(args, account, guard)
    table, formats = _chosen_formats(args)
    write = _table_writer(args, table)
    finder = _finder(args)
    if formats:
        folder = args.output or "."
        answers = run_batch(
            finder, args.paths, formats, folder, args.split, args.overwrite, args.jobs
        )
    else:  # rows leave a worker much faster than results do
        answers, write = find_each(finder, args.paths, write.rows_of, args.jobs), write.write_rows
    written, last_names, last_file = 0, "", ""

    def outlines() -> Iterator[Any]:
        nonlocal written, last_names, last_file
        for answer in answers:
            account.record(answer)
            if isinstance(answer, Skipped):
                continue
            if formats:
                written += sum(name != last_file for name in answer.files)  # a book counts once
                last_names, last_file = ", ".join(answer.files), "".join(answer.files[-1:])
            yield answer

    if args.output and not formats:
        with guard.open(Path(args.output)) as file:
            write(outlines(), file)
            if not account.done:
                raise SymsegError(f"{args.output}: not written, since no piece was segmented")
        return account.close("segmented", f"wrote {args.output}")
    remaining = outlines()
    try:
        write(_flushing(remaining), sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:
        if not formats:
            raise
        discard_output()  # nobody reads the table any more, but the files are still wanted
        deque(remaining, maxlen=0)
    few = written == 1 or (account.done == 1 and written <= 4)
    where = last_names if few else f"{written:,} files in {args.output or 'the current folder'}"
    return account.close("segmented", f"wrote {where}" if written else "")


def _flushing(outlines: Iterable[Any]) -> Iterator[Any]:
    """Whoever reads standard output gets each piece's rows at once."""
    for outline in outlines:
        yield outline
        sys.stdout.flush()


def _segment_into_file(args: Namespace, account: Account, guard: Guard) -> int:
    """`-o form.png` names the one file of one piece."""
    target = Path(args.output)
    kind = FORMATS.get(target.suffix.lower(), target.suffix.lower()[1:])
    if args.split or not set(args.format or []) <= {kind, "annotated"} or len(args.paths) > 1:
        raise SymsegError(f"{target}: one file holds one piece in one format; give -o a folder")
    guard.check(target)
    check_writable(target.parent)
    document = only_document(args.paths[0], "give -o a folder")
    finder, write = _finder(args), _table_writer(args, "csv" if args.notes else "table")

    def work(document: Document) -> tuple[Kept, bytes]:
        from symseg.results.files import render_as

        result = finder(from_document(document))
        return kept(result), render_as(result, target)

    ((_, answer),) = map_isolated(work, [document], reuse=not finder.is_outside)
    if isinstance(answer, Failure):
        account.record(Skipped(document.name, answer.reason))
        return account.close("segmented")
    outline, data = answer
    guard.write({target: data})
    account.record(outline)
    write(_flushing([outline]), sys.stdout.buffer)
    return account.close("segmented", f"wrote {target}")


def _train(args: Namespace, account: Account) -> int:
    from symseg.api.training import train

    options = {
        name: vars(args)[name]
        for name in ("method", "labels", "track", "style", "overwrite", "jobs")
    }
    train(args.task, args.paths, args.output, progress=account.record, **options)
    return account.close("trained on", f"use it with --method {args.method} --model {args.output}")


def _evaluate(args: Namespace, account: Account) -> int:
    from symseg.api.evaluation import evaluate

    names = ("model", "granularity", "fine", "predictions", "labels", "track", "style", "jobs")
    evaluation = evaluate(
        args.task,
        args.paths,
        method=args.method or (),
        penalty=args.penalty,
        progress=account.record,
        **{name: vars(args)[name] for name in names},
    )
    code = account.close("scored")
    if evaluation.scores:
        _print_scores(evaluation.scores, args.format)
    return code


def _print_scores(scores: "list[Score]", table_format: str) -> None:
    scores = [score._replace(method=printable(score.method)) for score in scores]
    if table_format == "jsonl":
        for score in scores:
            print(json.dumps(score._asdict()))
    elif table_format == "csv":
        rows = [scores[0]._fields, *(map(csv_cell, score) for score in scores)]
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    else:
        width = max(len("method"), *(len(score.method) for score in scores))
        print(f"{'method':<{width}}  convention   pieces  precision  recall      F  95% interval")
        for method, convention, pieces, precision, recall, f_score, low, high in scores:
            figures = f"{pieces:>6}  {precision:>9.1f}  {recall:>6.1f}  {f_score:>5.1f}"
            print(f"{method:<{width}}  {convention:<11}  {figures}  {low:.1f} to {high:.1f}")
