from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.spool import Spool
from symseg.corpora.census import Census
from symseg.corpora.prepared import as_seen
from symseg.corpora.training_set import training_set
from symseg.methods import hears_textures, load_method

log_to(snakemake.log[0])
inputs, params, path = snakemake.input, snakemake.params, Path(snakemake.output[0])
method, group = load_method(params.task, params.method), Census.read(inputs.census).main_group


def read_entries():
    entries = training_set(inputs.corpus, inputs.duplicates)
    own = (entry for entry in entries if group in (None, entry.group))
    return (as_seen(entry, params.task, hears_textures(method)) for entry in own)


if params.settings["adapts"]:
    method.train(Spool(read_entries()), path)
else:
    method.fit(read_entries, path, params.settings | {"teacher": inputs.get("teacher")})
