"""What every workflow script does first. Importing it prepares for the other imports."""

import atexit
import logging
import os
import sys
from types import TracebackType

from symseg.core.errors import SymsegError
from symseg.core.short_lived import claim_process
from symseg.core.workers import close_spare

claim_process()
# Without Arrow's idle thread, a job can fork its worker, which then needn't import anything again.
os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")


def log_to(path: str) -> None:
    """Send log records, warnings and tracebacks to the job's log; errors also reach the console."""
    logging.basicConfig(filename=path, filemode="w", encoding="utf-8", format="%(message)s")
    logging.getLogger("symseg").setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = _report
    if sys.platform != "win32":
        atexit.register(_log_usage)


def _log_usage() -> None:
    """The figures from which to size a cluster profile."""
    import resource

    close_spare()  # a child's usage counts only once it has ended
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    unit = 1 if sys.platform == "darwin" else 1024
    megabytes = sum(usage.ru_maxrss for usage in usages) * unit / 1e6
    logging.getLogger(__name__).info("CPU time %.1f s, peak memory %.0f MB", seconds, megabytes)


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    logging.error("The job failed.", exc_info=(kind, error, trace))
    if isinstance(error, SymsegError):
        print(f"error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
