import sys

from symseg.workflow.provenance import code_version


def data_in_use():
    """The digest of each archive and folder that this config reads."""
    names = {*SECTIONS["corpora"], LABELLED}
    names |= {"lmd_full"} if "slms" in names else set()
    names |= {"essen"} if PHRASES["edition"] == "kern" else set()
    archives = config["data"]["archives"]
    digests = {name: archives[name]["sha256"] for name in sorted(names & set(archives))}
    users = [(key, task[key]) for task in config["user"].values() for key in ("music", "labels")]
    for key, path in [("own_midi", SECTIONS["own_midi"]), *users]:
        if path:
            # Music and its labels may share a folder.
            name = f"{path} ({key})" if path in digests else path
            digests[name] = data_digest(Path(path).expanduser(), key)
    return digests


def overview_captions(wildcards):
    """The text of each result's caption, or None for a result without one."""
    files = map(caption_file, [*TARGETS, "provenance.json"])
    return [file.read_text("utf-8") if file.exists() else None for file in files]
