"""What each command does: it calls the API, and prints."""

import csv
import json
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symseg.api.batch import segment_files
from symseg.api.find import open_beats, segment_document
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
from symseg.prepare.music import only_document
from symseg.results.outline import Outline
from symseg.results.output import Guard, check_writable
from symseg.results.table import COPY_FORMATS, FILE_FORMATS, TABLE_FORMATS, writer_of

if TYPE_CHECKING:
    from symseg.evaluation.tally import Score


def run_command(args: Namespace) -> int:
    given = [vars(args).get(name) for name in ("model", "labels", "predictions", "beats")]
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


def _settings(args: Namespace) -> dict[str, Any]:
    return {} if args.penalty is None else {"penalty": args.penalty}


def _chosen_formats(args: Namespace) -> tuple[str, list[str]]:
    """The format of the table, and those of the files for each piece."""
    suffix = Path(args.output or "").suffix.lower()
    names = list(dict.fromkeys(args.format or []))
    if args.split and set(names).isdisjoint(COPY_FORMATS):
        names.append("midi")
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
    return (tables or ["table"])[0], files


def _segment(args: Namespace, account: Account, guard: Guard) -> int:
    suffix = Path(args.output or "").suffix.lower()
    if (suffix in FORMATS or suffix[1:] in FILE_FORMATS) and not Path(args.output).is_dir():
        return _segment_into_file(args, account, guard)
    table, formats = _chosen_formats(args)
    answers = segment_files(
        args.task,
        args.paths,
        method=args.method,
        model=args.model,
        granularity=args.granularity,
        fine=args.fine,
        settings=_settings(args),
        track=args.track,
        style=args.style,
        unfold=args.unfold,
        beats=args.beats,
        formats=formats,
        output=args.output or ".",
        split=args.split,
        overwrite=args.overwrite,
        jobs=args.jobs,
    )
    written, last_names, last_file = 0, "", ""

    def outlines() -> Iterator[Outline]:
        nonlocal written, last_names, last_file
        for answer in answers:
            account.record(answer)
            if isinstance(answer, Outline):
                written += sum(name != last_file for name in answer.files)  # a book counts once
                last_names, last_file = ", ".join(answer.files), "".join(answer.files[-1:])
                yield answer

    if args.output and not formats:
        with guard.open(Path(args.output)) as file:
            writer_of(table)(outlines(), file)
            if not account.done:
                raise SymsegError(f"{args.output}: not written, since no piece was segmented")
        return account.close("segmented", f"wrote {args.output}")
    remaining = outlines()
    try:
        writer_of(table)(remaining, sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:
        if not formats:
            raise
        discard_output()  # nobody reads the table any more, but the files are still wanted
        deque(remaining, maxlen=0)
    few = written == 1 or (account.done == 1 and written <= 4)
    where = last_names if few else f"{written:,} files in {args.output or 'the current folder'}"
    return account.close("segmented", f"wrote {where}" if written else "")


def _segment_into_file(args: Namespace, account: Account, guard: Guard) -> int:
    """`-o form.png` names the one file of one piece."""
    target = Path(args.output)
    kind = FORMATS.get(target.suffix.lower(), target.suffix.lower()[1:])
    if args.split or not set(args.format or []) <= {kind, "annotated"} or len(args.paths) > 1:
        raise SymsegError(f"{target}: one file holds one piece in one format; give -o a folder")
    guard.check(target)
    check_writable(target.parent)
    document = only_document(args.paths[0], "give -o a folder")
    segmenter = ChosenMethod(
        args.task, args.method, args.model, args.granularity, _settings(args), args.fine
    )
    beats = open_beats(args.beats)
    wanted = notes_wanted(args.track, args.style, segmenter.hears_textures)

    def work(document: Document) -> tuple[Outline, bytes]:
        from symseg.results.files import render_as

        result = segment_document(document, args.task, segmenter, wanted, args.unfold, beats)
        return result.outline(), render_as(result, target)

    ((_, answer),) = map_isolated(work, [document], reuse=not segmenter.is_outside)
    if isinstance(answer, Failure):
        account.record(Skipped(document.name, answer.reason))
        return account.close("segmented")
    outline, data = answer
    guard.write({target: data})
    account.record(outline)
    writer_of("table")([outline], sys.stdout.buffer)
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
        methods=args.method or (),
        settings=_settings(args),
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
        print(f"{'method':<{width}}  convention  pieces  precision  recall      F  95% interval")
        for method, convention, pieces, precision, recall, f_score, low, high in scores:
            figures = f"{pieces:>6}  {precision:>9.1f}  {recall:>6.1f}  {f_score:>5.1f}"
            print(f"{method:<{width}}  {convention:<10}  {figures}  {low:.1f} to {high:.1f}")
