"""The entry point: it turns errors into one line and an exit code."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence

from symseg.cli.arguments import build_parser
from symseg.core.errors import SymsegError

NOTHING_DONE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            from symseg.cli.run import run_workflow

            run_workflow(words[1:])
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
    # The work is spread over processes, and library threads would only compete with them.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Collecting among Numba's modules, as they load and at exit, is a quarter of a short call.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Exit through Python, as for Ctrl-C, so that half-written files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from symseg.cli.commands import run_command

    return run_command(arguments)


def discard_output() -> None:
    """Standard output has failed; keep Python from failing on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
