import json
from pathlib import Path

from symseg.workflow.job import log_to
from symseg.phrases.paper.frames import read_frames
from symseg.phrases.paper.lstm import Architecture
from symseg.phrases.paper.model_files import save_model
from symseg.phrases.paper.training import LstmRecipe, train

log_to(snakemake.log[0])
params = snakemake.params
architecture = Architecture(**params.architecture)
best = json.loads(Path(snakemake.input.search).read_text())[0]
model, _ = train(
    list(read_frames(snakemake.input.frames, "train").values()),
    list(read_frames(snakemake.input.frames, "validation").values()),
    architecture,
    LstmRecipe(**best["recipe"]),
    params.pipeline,
    int(params.seed),
    params.epochs,
)
save_model(snakemake.output[0], model, architecture, params.pipeline)
