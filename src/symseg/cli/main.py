"""The entry point: it turns errors into one line and an exit code."""

import os
import signal
import sys
from collections.abc import Sequence

from symseg.cli.arguments import build_parser
from symseg.cli.console import discard_output
from symseg.core.errors import SymsegError
from symseg.core.short_lived import claim_process
from symseg.core.worker_process import ONE_THREAD

NOTHING_DONE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            from symseg.cli.run import run_workflow

            return run_workflow(words[1:])
        return _run_own_command(words)
    except SymsegError as error:
        from symseg.core.markup import printable

        print(f"symseg: {printable(str(error))}", file=sys.stderr)
        return NOTHING_DONE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        discard_output()
        return PIPE_CLOSED
    except OSError as error:  # such as a full disk behind standard output
        print(f"symseg: {error}", file=sys.stderr)
        discard_output()
        return NOTHING_DONE


def _run_own_command(words: Sequence[str]) -> int:
    arguments = build_parser().parse_args(words)
    for variable, value in ONE_THREAD.items():
        os.environ.setdefault(variable, value)
    claim_process()
    # Exit through Python, as for Ctrl-C, so that half-written files are removed.
    for ending in signal.Signals:
        is_ignored = signal.getsignal(ending) == signal.SIG_IGN  # as under nohup
        if ending.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and not is_ignored:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    from symseg.cli.commands import run_command

    return run_command(arguments)
