from dataclasses import replace

from symseg.core.errors import SymsegError
from symseg.core.tables import csv_cell, write_table
from symseg.corpora.census import Census
from symseg.sections.thesis.change_points import SEARCHES
from symseg.sections.thesis.novelty import novelty_curve, project
from symseg.studies.thesis import example
from symseg.studies.thesis.penalty import PENALTIES, configured_detector
from symseg.studies.thesis.token_files import read_all_tokenized
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
census = Census.read(inputs.census)
name = example.choose_example(inputs.files, params.example)
tokenized = read_all_tokenized(inputs.corpus, inputs.tokens)
entry, tokens = next(pair for pair in tokenized if csv_cell(pair[0].id) == name)
if not len(tokens.ids):
    raise SymsegError(f"{name} has no note in MidiTok's range; name another in sections.examples")
title = f"{census.corpus} corpus ({census.title}): {entry.id}"

projection = project(tokens.ids)
loadings = [{"piece": entry.id} | row for row in example.loading_rows(projection)]
write_table(outputs.table6_1, census.stamp(loadings), decimals=6)
example.plot_components(projection, title).savefig(outputs.figure6_1)

curves = example.noisy_curves(novelty_curve(tokens.ids), params.seed)
counts = {level: {"piece": entry.id, "noise_level": level} for level in curves}
scales = {}
figures = [(outputs.figure6_2, outputs.figure7_1), (outputs.figure6_3, outputs.figure7_2)]
for search, (clean_figure, noise_figure) in zip(SEARCHES, figures, strict=True):
    detector = configured_detector(search, params.detector, inputs.sweep)
    label = f"{example.NAMES[search]}, penalty {detector.penalty:g}"
    found = {level: (curve, detector.change_points(curve)) for level, curve in curves.items()}
    example.plot_change_points({label: found[0]}, title).savefig(clean_figure)
    panels = {f"{label}, noise {level:g}": panel for level, panel in found.items()}
    example.plot_change_points(panels, title).savefig(noise_figure)
    for level, (_, points) in found.items():
        counts[level][search] = len(points)
    scales[search] = {
        penalty: replace(detector, penalty=penalty).segment(entry.piece, tokens).quarters
        for penalty in PENALTIES
    }
write_table(outputs.table7_2, census.stamp(counts.values()))
example.plot_scales(scales, title).savefig(outputs.scales)
