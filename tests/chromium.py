"""Open a page in headless Chromium, with a script that reports what it finds."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]


def probed(page, probe, *flags):
    """`probe` is a script that writes REPORT, its findings as JSON, and END into the page."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    before, end, after = page.read_text("utf-8").rpartition("</body>")
    copy = page.with_name(f"probed-{page.name}")
    copy.write_text(before + probe + end + after, "utf-8")
    command = [chromium, *FLAGS, "--virtual-time-budget=20000", "--dump-dom", *flags]
    command += [f"--user-data-dir={page.parent / 'profile'}", copy.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search(r"REPORT(\{.*\})END", dom)[1]))
