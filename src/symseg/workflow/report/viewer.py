"""Mend Snakemake's report: it opens on the overview, finds results by title and crops nothing."""

import re

from symseg.workflow.report.assets import asset

_START = "const root = ReactDOM.createRoot("
_DATA_LINE = re.compile(r"(?m)^ *var (results|categories) = .*$")


def mended_report(report: str) -> str:
    """A Snakemake whose viewer starts in another way gets only the style."""
    style, script = map(asset, ("viewer.css", "viewer.js"))
    # A path in the config may hold "</script>", and Snakemake writes its JSON into a script.
    report = _DATA_LINE.sub(lambda line: line[0].replace("<", r"\u003c"), report)
    before, start, after = report.rpartition(_START)
    report = before + script + start + after if start else report
    before, end, after = report.rpartition("</body>")
    return f"{before}<style>{style}</style>{end}{after}"
