import sys

from symseg.workflow.config import DEFAULTS
from symseg.workflow.config_files import read_config
from symseg.workflow.provenance import code_version

ABOUT_THE_RUN = "About this run"


def corpora_in_use():
    """Each with its task."""
    return list(dict.fromkeys([*plan.scored(), *(("sections", c) for c in section_corpora())]))


def data_in_use():
    """The digest of each archive and folder that this config reads."""
    return plan.data_digests([corpus for _, corpus in corpora_in_use()])


def exhibits(wildcards):
    """Each input of the overview that is marked as `reported`: path, heading, title, text."""
    outputs = [file for maker in workflow.rules for file in maker.output]
    marked = [(file, file.flags.get("report")) for file in outputs]
    found = {}
    for path in rules.build_overview.input:
        for pattern, mark in marked:
            if mark and mark.caption and (match := pattern.match(path)):
                name = mark.category
                heading = name(match.groupdict()) if callable(name) else name
                found[str(path)] = (str(path), heading, *Caption.read(caption_file(path)))
    return list(found.values())
