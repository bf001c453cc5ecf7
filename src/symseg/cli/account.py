"""Progress, and the account of what was skipped. All of it goes to standard error."""

import codecs
import csv
import logging
import sys
import time
from collections.abc import Sequence
from typing import IO, Any

from symseg.core.errors import Skipped
from symseg.core.markup import printable
from symseg.core.sources import ARCHIVE_SUFFIXES, list_files
from symseg.core.tables import csv_cell
from symseg.formats.table import FORMATS

_LOG_INTERVAL = 15.0  # seconds between lines of progress, where standard error is a log
_UNIT = " pieces"


class Account:
    def __init__(self, paths: Sequence[str], quiet: bool, listing: IO[bytes] | None) -> None:
        self.done = self.skipped = 0
        self._quiet = quiet
        self._listing = listing and csv.writer(
            codecs.getwriter("utf-8")(listing), lineterminator="\n"
        )
        if self._listing:
            self._listing.writerow(Skipped._fields)
        # What the API logs, such as the copies that it passes over, is said like all the rest.
        notices = logging.StreamHandler()
        notices.setFormatter(logging.Formatter("symseg: %(message)s"))
        for floor in ("formats", "results", "api"):
            logging.getLogger(f"symseg.{floor}").handlers = [notices]
        logging.getLogger("symseg.results").setLevel(logging.WARNING if quiet else logging.INFO)
        self._total = None if quiet else _count_pieces(paths)
        self._start = self._last_logged = time.monotonic()
        self._bar = _progress_bar(self._total) if not quiet and sys.stderr.isatty() else None

    def record(self, outcome: object) -> None:
        if isinstance(outcome, Skipped):
            self.skipped += 1
            if self._bar is not None:
                self._bar.clear()
            print(printable(f"symseg: {outcome.source}: {outcome.reason}"), file=sys.stderr)
            if self._listing:
                self._listing.writerow([csv_cell(printable(text)) for text in outcome])
        else:
            self.done += 1
        if self._bar is not None:
            self._bar.update()
        elif not self._quiet and (now := time.monotonic()) - self._last_logged > _LOG_INTERVAL:
            from tqdm import tqdm

            self._last_logged, count = now, self.done + self.skipped
            meter = tqdm.format_meter(count, self._total or 0, now - self._start, 0, unit=_UNIT)
            print(f"symseg: {meter}", file=sys.stderr)

    def close(self, verb: str, outcome: str = "") -> int:
        """Sum up, and return the exit code."""
        if self._bar is not None:
            self._bar.close()
        if not self._quiet and (outcome or self.done + self.skipped != 1):
            pieces = f"{self.done:,} piece{'s' * (self.done != 1)}"
            summary = f"symseg: {verb} {pieces}, skipped {self.skipped:,}"
            print(printable(summary + (outcome and f"; {outcome}")), file=sys.stderr)
        return 1 if self.skipped or not self.done else 0


def _progress_bar(total: int | None) -> Any:
    from tqdm import tqdm  # late, since a log needs none

    tqdm.monitor_interval = 0  # a thread would make workers slower to start
    return tqdm(total=total, unit=_UNIT, leave=False, delay=1, miniters=1)


def _count_pieces(paths: Sequence[str]) -> int | None:
    """None if there are archives or tune books, which would have to be read first."""
    total = 0
    for path in paths:
        for file in list_files(path, (*FORMATS, *ARCHIVE_SUFFIXES)):
            if file.name.lower().endswith((".abc", *ARCHIVE_SUFFIXES)):
                return None
            total += 1
    return total
