"""One result or a whole analysis, as pictures and pages show them."""

from pathlib import PurePath

from symseg.results.analysis import Analysis
from symseg.results.result import Result
from symseg.results.style import summary


def as_analysis(result: Result | Analysis) -> Analysis:
    if isinstance(result, Analysis):
        return result
    levels = {result.level: result}
    return Analysis(result.source, result.title, result.form, levels, result.music)


def heading(analysis: Analysis) -> str:
    return analysis.title or PurePath(analysis.source).name or "Untitled"


def subheading(analysis: Analysis) -> str:
    if len(analysis.levels) == 1:
        return summary(*analysis.levels.values())
    counts = [
        f"{len(result.segments)} {level if result.segments[1:] else level[:-1]}"
        for level, result in analysis.levels.items()
    ]
    melody = next(filter(None, (result.melody for result in analysis.levels.values())), None)
    return (
        ", ".join(counts)
        + f" in {melody}" * bool(melody)
        + f"; form {analysis.form}" * bool(analysis.form)
    )
