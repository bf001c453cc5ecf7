import json
from pathlib import Path

from symseg.workflow.job import log_to
from symseg.corpora.census import Census
from symseg.workflow.report.captions import Caption, Exhibit
from symseg.workflow.report.overview import Overview
from symseg.workflow.report.run_facts import run_facts

log_to(snakemake.log[0])
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
provenance = json.loads(Path(inputs.provenance).read_text())
censuses = [(Path(path).parents[1].name, Census.read(path)) for path in inputs.censuses]
exhibits = [
    Exhibit(Path(path), chapter, Caption(*caption)) for path, chapter, *caption in params.exhibits
]
facts = run_facts(provenance, params.defaults, censuses)
Overview(Path(outputs.page), Path(outputs.latex)).write(facts, exhibits)
