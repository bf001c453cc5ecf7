"""Standard output."""

import os
import sys


def discard_output() -> None:
    """Standard output has failed; keep Python from failing on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
