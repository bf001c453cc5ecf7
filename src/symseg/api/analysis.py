"""Find the whole form of pieces: their sections, subsections and phrases."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from symseg.api.batch import run_batch
from symseg.api.find import BeatSource, find_in, grid_for, open_beats, with_labels
from symseg.api.keywords import Names, listed
from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import ANALYSIS, DEFAULT_METHOD
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.steps import Steps, Stepwise
from symseg.methods import Method
from symseg.prepare.melody.style import Style, notes_wanted
from symseg.prepare.music import Music
from symseg.prepare.tasks import TrackChoice
from symseg.results.analysis import Analysis
from symseg.results.levels import find_nested_phrases, find_section_levels, with_upbeats
from symseg.results.result import Result

if TYPE_CHECKING:
    from symseg.formats.labels.label_file import Labels


class AnalysisOptions(TypedDict, total=False):
    """As for `find_sections` and `find_phrases`."""

    section_method: Method
    section_model: StrPath | None
    phrase_method: Method
    phrase_model: StrPath | None
    granularity: float
    phrase_granularity: float | None
    track: int | str | None
    style: str | None
    unfold: bool
    beats: StrPath | None


@dataclass(frozen=True)
class Analyzer(Stepwise[Music, Analysis]):
    """Reads the bars and the repeats of a piece once, for all its levels."""

    sections: ChosenMethod
    phrases: ChosenMethod
    track: TrackChoice
    unfold: bool
    beats: BeatSource
    name = ANALYSIS

    @property
    def is_outside(self) -> bool:
        return self.sections.is_outside or self.phrases.is_outside

    def steps(self, music: Music) -> Steps[Analysis]:
        """A piece that is unfit for one level still gets the others.

        A track that isn't there and a fault of the user's own method are errors all the same.
        """
        music = music.unfolded() if self.unfold else music
        grid, phrase_grid = (grid_for(music, self.beats, m) for m in (self.sections, self.phrases))
        whole = music.for_task("sections", None, grid)
        hearing = whole.hearing("sections")
        yield
        levels: dict[str, Result] = {}
        missing: dict[str, str] = {}
        try:
            levels |= yield from find_section_levels(whole, hearing, self.sections)
        except SymsegError as error:
            if self.sections.is_outside:
                raise
            missing["sections"] = str(error)
        if "subsections" not in levels:
            missing["subsections"] = missing.get("sections", "the method gives no fine level")
        yield
        barred = whole if phrase_grid is grid else music.for_task("sections", None, phrase_grid)
        melody = None
        try:
            melody = barred.with_melody(self.track)
            heard = melody.hearing("phrases", hearing.unfolded)
            yield
            sections = levels.get("sections")
            levels["phrases"] = yield from find_nested_phrases(
                melody, heard, self.phrases, sections
            )
        except SymsegError as error:
            names_track = not isinstance(self.track, Style | None)
            if not levels or (self.phrases.is_outside if melody else names_track):
                raise
            missing["phrases"] = str(error)
        form = levels["sections"].form if "sections" in levels else None
        levels = with_upbeats(levels)
        return Analysis(music.name, music.piece.title, form, levels, whole, missing=missing)


def analyzer(
    paths: Paths = (),
    *,
    section_method: Method = DEFAULT_METHOD,
    section_model: StrPath | None = None,
    phrase_method: Method = DEFAULT_METHOD,
    phrase_model: StrPath | None = None,
    granularity: float = 0.0,
    phrase_granularity: float | None = None,
    track: int | str | None = None,
    style: str | None = None,
    unfold: bool = False,
    beats: StrPath | None = None,
) -> Analyzer:
    """For the pieces in `paths`, with the options of `analyze`."""
    sections = ChosenMethod("sections", section_method, section_model, granularity)
    own = granularity if phrase_granularity is None else phrase_granularity
    phrases = ChosenMethod("phrases", phrase_method, phrase_model, own)
    wanted = notes_wanted(track, style, phrases.hears_textures)
    return Analyzer(sections, phrases, wanted, unfold, open_beats(beats, paths))


def analyze(
    music: Any, *, labels: "Labels | None" = None, **options: Unpack[AnalysisOptions]
) -> Analysis:
    """The sections, subsections and phrases of one piece, given as to `find_phrases`.

    `granularity` holds for all levels, unless `phrase_granularity` is given too.
    """
    finder = with_labels(analyzer(**options), labels, [music])
    return cast(Analysis, find_in(music, finder, "analyze_files"))


def analyze_files(
    paths: Paths,
    *,
    labels: "Labels | None" = None,
    format: Names = (),
    output: StrPath = ".",
    split: bool = False,
    overwrite: bool = False,
    jobs: int = 1,
    **options: Unpack[AnalysisOptions],
) -> Iterator[Analysis | Skipped]:
    """One answer for each piece, as in `segment_files`. Each analysis comes with its notes."""
    inputs = path_list(paths)
    finder = with_labels(analyzer(inputs, **options), labels, inputs)
    return run_batch(finder, inputs, listed(format), output, split, overwrite, jobs)
