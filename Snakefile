from pathlib import Path

from snakemake.utils import min_version

from symseg.workflow.config import resolve_config

min_version("9.27")

ROOT = Path(str(workflow.current_basedir))
resolve_config(config, ROOT)

# Each rules file adds its results here.
TARGETS = []


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/chain.smk"
include: "rules/phrases.smk"
include: "rules/phrase_methods.smk"
include: "rules/shipped_phrases.smk"
include: "rules/sections.smk"
include: "rules/beats.smk"
include: "rules/melody.smk"
include: "rules/user.smk"
include: "rules/analysis.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        TARGETS,
        rules.build_report.output,
