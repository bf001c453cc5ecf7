"""The commands' options and their help."""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from typing import Any

from symseg.core.choices import DEFAULT_METHOD, STYLES, TASKS
from symseg.results.table import CONVERSIONS, FILE_FORMATS, RENDERINGS, TABLE_FORMATS

_EXIT_CODES = "exit code: 0 every piece was done, 1 some or all were skipped, 2 nothing could start"
_PER_PIECE = {
    "annotated": "a copy in the piece's own format, with marks added",
    ", ".join(CONVERSIONS): "the same, converted if the piece is in another format",
    **{name: row.about for name, row in RENDERINGS.items()},
}
_FORMATS = f"""\
formats for all pieces at once, to standard output or to the file -o:
  {", ".join(TABLE_FORMATS)} (default: table)

formats with files for each piece, in the folder -o (default: the current one):
""" + "".join(f"  {names:<22} {about}\n" for names, about in _PER_PIECE.items())
_EXAMPLES = {
    "analyze": """\
  symseg analyze song.mid --format html,midi
  symseg analyze corpus.tar.gz -o form.jsonl --skipped skipped.csv
  symseg analyze corpus/ --notes -o notes.parquet""",
    "phrases": """\
  symseg phrases tune.krn
  symseg phrases tunes/ --format annotated,png -o marked/
  symseg phrases song.mid --track Vocals --format html""",
    "sections": """\
  symseg sections song.mid --format html,midi
  symseg sections corpus/ -o sections.parquet --skipped skipped.csv
  symseg sections corpus.tar.gz --split -o cut/""",
    "beats": """\
  symseg beats performance.mid --format midi
  symseg beats performances/ -o beats.jsonl
  symseg sections performances/ --beats beats.jsonl""",
    "evaluate": """\
  symseg evaluate phrases labelled/ --method supervised,lbdm
  symseg evaluate sections songs/ --labels truth.csv --predictions other_tool.jsonl""",
    "train": """\
  symseg train phrases labelled/ -o mine.safetensors
  symseg train phrases tunes/ --method unsupervised -o mine.safetensors
  symseg phrases tunes/ --model mine.safetensors""",
    "run": """\
  symseg run results/table4.csv
  symseg run --dry-run --configfile config/full.yaml
  symseg run --profile profiles/slurm""",
}
_SUMMARIES = {
    "analyze": "find the whole form of pieces: sections, with their subsections and phrases",
    "phrases": "find the phrases of songs, solos, and keyboard or chamber music",
    "sections": "find the sections of pieces, and name their form",
    "beats": "find the beats and bars of MIDI whose own bar lines don't fit its notes",
    "evaluate": "score methods or another tool's predictions against labelled files",
    "train": "train a model on your own music, with or without labels",
    "run": "run the research workflow in the current folder",
}
_METHODS = {
    "phrases": "supervised, unsupervised, rests, ioi, lbdm or ensemble",
    "sections": "supervised, unsupervised, pelt, binseg or eight_bars",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"symseg {version('symseg')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "symseg",
        description="Find the phrases and sections of MIDI, MusicXML, kern and ABC files.",
        epilog="`symseg COMMAND --help` gives a command's options, with examples.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, notes: str = "") -> argparse.ArgumentParser:
        exit_codes = "the exit code is Snakemake's" if name == "run" else _EXIT_CODES
        return commands.add_parser(
            name,
            help=_SUMMARIES[name],
            description=_SUMMARIES[name].capitalize() + ".",
            epilog=f"{notes}\nexamples:\n{_EXAMPLES[name]}\n\n{exit_codes}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    _analyze_options(add_command("analyze", _FORMATS))
    for task in TASKS:
        _segment_options(add_command(task, _FORMATS), task)
    _beats_options(add_command("beats"))
    _evaluate_options(add_command("evaluate"))
    _train_options(add_command("train"))
    add_command("run").add_argument(
        "arguments",
        nargs="*",
        help="targets and options for Snakemake. A config.yaml in the current folder applies, and "
        "the package's own config/ and profiles/ can be named as if they were here",
    )
    return parser


def _segment_options(parser: argparse.ArgumentParser, task: str) -> None:
    parser.set_defaults(task=task, track=None, style=None, penalty=None, fine=False, notes=False)
    _add_paths(parser)
    parser.add_argument(
        "-m",
        "--method",
        default=DEFAULT_METHOD,
        help=f"{_METHODS[task]}; or your own, as module:function (default: %(default)s)",
    )
    _add_tuning(parser, [task])
    _add_input_and_output(parser)


def _analyze_options(parser: argparse.ArgumentParser) -> None:
    _add_paths(parser)
    for task in reversed(TASKS):
        parser.add_argument(
            f"--{task[:-1]}-method",
            default=DEFAULT_METHOD,
            metavar="METHOD",
            help=f"as --method for `symseg {task}` (default: %(default)s)",
        )
        parser.add_argument(f"--{task[:-1]}-model", metavar="FILE", help="a model for that method")
    _add_granularity(parser)
    parser.add_argument(
        "--phrase-granularity", type=float, metavar="G", help="another one for the phrases alone"
    )
    _add_track(parser)
    parser.add_argument(
        "--notes",
        action="store_true",
        help="a row for each note, with the segments that hold it, as csv or parquet",
    )
    _add_input_and_output(parser)


def _add_input_and_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        metavar="PATH",
        help="take the segments from this table, such as a page saved, for the pieces that it has",
    )
    parser.add_argument(
        "--beats",
        metavar="FILE",
        help="beats to lay over MIDI: JSONL from `symseg beats`, or a time and optionally a beat's "
        "number on each line; the word `file` trusts the file's own (default: judged for each)",
    )
    parser.add_argument(
        "-f",
        "--format",
        type=_formats,
        action="extend",
        help="one or more of those below, with commas (default: the suffix of -o, or table)",
    )
    parser.add_argument("-o", "--output", help="the table's file, or the folder for other formats")
    parser.add_argument(
        "--split", action="store_true", help="write one file for each segment (default: as MIDI)"
    )
    parser.add_argument(
        "--unfold",
        action="store_true",
        help="report, write and split a score as it is played, with its repeats written out",
    )
    _add_batch(parser)


def _beats_options(parser: argparse.ArgumentParser) -> None:
    _add_paths(parser)
    parser.add_argument(
        "-f",
        "--format",
        type=partial(_formats, known=("table", "jsonl", "midi")),
        action="extend",
        help="table or jsonl; and midi, for a copy that sounds the same and has its grid on the "
        "music (default: the suffix of -o, or table)",
    )
    parser.add_argument("-o", "--output", help="the file to write, or the folder for copies")
    _add_batch(parser)


def _evaluate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=TASKS)
    _add_paths(parser)
    parser.add_argument(
        "-m",
        "--method",
        type=lambda text: text.split(","),
        action="extend",
        help=f"one or more methods, with commas (default: {DEFAULT_METHOD})",
    )
    parser.add_argument(
        "--predictions", metavar="PATH", help="another tool's boundaries, in a form of --labels"
    )
    _add_labels(parser)
    _add_tuning(parser, TASKS)
    parser.add_argument("-f", "--format", choices=["table", "jsonl", "csv"], default="table")
    _add_batch(parser)


def _train_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=TASKS)
    _add_paths(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the model to write")
    parser.add_argument(
        "-m",
        "--method",
        default=DEFAULT_METHOD,
        help="supervised (the default), or unsupervised, which needs no labels",
    )
    _add_labels(parser)
    _add_track(parser)
    _add_batch(parser)


def _add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="MIDI, MusicXML, kern or ABC files; folders; zip or tar archives",
    )


def _add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        metavar="PATH",
        help="the true boundaries: a JSONL, CSV or Parquet table, or a folder of .lab or JAMS "
        "(default: the marks in the music files; in ABC, each line is a phrase)",
    )


def _add_track(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--track", help="the melody's track or part, by name or by number from 1 (default: chosen)"
    )
    parser.add_argument(
        "--style",
        choices=STYLES,
        help="line for the phrases of a sung or solo melody, or texture for those of keyboard or "
        "chamber music, heard in all its voices (default: judged for each piece)",
    )


def _add_granularity(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-g",
        "--granularity",
        type=float,
        default=0.0,
        metavar="G",
        help="above 0 gives more and shorter segments, below 0 fewer; try 0.5 or -0.5",
    )


def _add_tuning(parser: argparse.ArgumentParser, tasks: Sequence[str]) -> None:
    parser.add_argument("--model", metavar="FILE", help="from `symseg train` or the workflow")
    _add_granularity(parser)
    if "phrases" in tasks:
        _add_track(parser)
    if "sections" in tasks:
        parser.add_argument(
            "--fine", action="store_true", help="the level below the sections, often 4 to 8 bars"
        )
        parser.add_argument(
            "--penalty", type=float, help="for pelt and binseg; higher gives fewer sections"
        )


def _add_batch(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parser.add_argument(
        "-j",
        "--jobs",
        type=_count,
        default=cores or 1,
        metavar="N",
        help="processes to use (default: all cores, here %(default)s)",
    )
    parser.add_argument("--skipped", metavar="FILE", help="list what was skipped, and why, as CSV")
    parser.add_argument("--overwrite", action="store_true", help="replace files, but never inputs")
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress and no summary")


def _formats(text: str, known: Sequence[str] = TABLE_FORMATS + FILE_FORMATS) -> list[str]:
    names = text.lower().split(",")
    if unknown := [name for name in names if name not in known]:
        raise argparse.ArgumentTypeError(
            f"no format '{unknown[0]}'; choose from {', '.join(known)}"
        )
    return names


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not '{text}'")
    return int(text)
