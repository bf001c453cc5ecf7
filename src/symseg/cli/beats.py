"""The command `symseg beats`."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from symseg.api.beats import track_files, tracked_document
from symseg.cli.account import Account
from symseg.cli.console import discard_output
from symseg.core.errors import Skipped, SymsegError
from symseg.formats.table import FORMATS
from symseg.prepare.music import only_document
from symseg.results.beats import Beats, write_beats_jsonl, write_beats_text
from symseg.results.output import Guard


def run_beats(args: Namespace, account: Account, guard: Guard) -> int:
    target = Path(args.output or ".")
    suffix = "" if target.is_dir() else target.suffix.lower()
    formats = set(args.format or ["jsonl"] * (suffix == ".jsonl"))
    if {"table", "jsonl"} <= formats:
        raise SymsegError("choose one of table, jsonl")
    write = write_beats_jsonl if "jsonl" in formats else write_beats_text
    if suffix in FORMATS:
        write(_into_midi_file(args.paths, target, account, guard), sys.stdout.buffer)
        return account.close("found the beats of", f"wrote {target}" if account.done else "")
    folder = target if "midi" in formats else None
    if folder and suffix == ".jsonl":
        raise SymsegError(f"{target}: with midi files to write, give -o a folder")
    answers = track_files(
        args.paths,
        format="midi" if folder else (),
        output=target,
        overwrite=args.overwrite,
        jobs=args.jobs,
    )
    last_file = ""

    def found() -> Iterator[Beats]:
        nonlocal last_file
        for answer in answers:
            account.record(answer)
            if isinstance(answer, Beats):
                last_file = "".join(answer.files)
                yield answer

    if args.output and not folder:
        with guard.open(target) as file:
            write(found(), file)
            if not account.done:
                raise SymsegError(f"{target}: not written, since no piece was read")
        return account.close("found the beats of", f"wrote {target}")
    remaining = found()
    try:
        write(remaining, sys.stdout.buffer)
    except BrokenPipeError:
        if not folder:
            raise
        discard_output()  # the files are still wanted
        deque(remaining, maxlen=0)
    where = last_file if account.done == 1 else f"them to {args.output or 'the current folder'}"
    return account.close("found the beats of", f"wrote {where}" if last_file else "")


def _into_midi_file(paths: list[str], target: Path, account: Account, guard: Guard) -> list[Beats]:
    if FORMATS[target.suffix.lower()] != "midi" or len(paths) > 1:
        raise SymsegError(f"{target}: -o takes a folder, a .jsonl file, or one piece's .mid file")
    guard.check(target)
    document = only_document(paths[0], "give -o a folder")
    try:
        beats, copy = tracked_document(document, wants_copy=True)
    except SymsegError as error:
        account.record(Skipped(document.name, str(error)))
        return []
    guard.write({target: copy})
    account.record(beats)
    return [beats]
