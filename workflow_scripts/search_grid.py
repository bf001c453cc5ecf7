import json
from pathlib import Path

from symseg.workflow.job import log_to
from symseg.phrases.paper.frames import read_frames
from symseg.phrases.paper.lstm import Architecture
from symseg.phrases.paper.search import search_grid

log_to(snakemake.log[0])
params = snakemake.params
results = search_grid(
    list(read_frames(snakemake.input, "train").values()),
    list(read_frames(snakemake.input, "validation").values()),
    Architecture(**params.architecture),
    params.search,
    params.epochs,
)
Path(snakemake.output[0]).write_text(json.dumps(results, indent=1))
