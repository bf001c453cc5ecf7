import re

from symseg.core.choices import DEFAULT_METHOD, TASKS

OWN_MUSIC = "own"
DEFAULT_METHODS = [method_table(task)[DEFAULT_METHOD] for task in TASKS]
ANALYSIS_SHARD = "results/work/analysis/{collection}/{shard}"
ANALYSIS_FILES = {
    "nested": "analysis.jsonl",
    "segments": "segments.parquet",
    "notes": "notes.parquet",
    "skipped": "skipped.csv",
}


def collection_archive(wildcards):
    return [] if wildcards.collection == OWN_MUSIC else archive(wildcards.collection)


def own_music(wildcards):
    if wildcards.collection != OWN_MUSIC:
        return None
    if not config["analysis"]["music"]:
        raise WorkflowError("Name your music in the config, as analysis.music.")
    return str(Path(config["analysis"]["music"]).expanduser())


def own_music_digest(wildcards):
    return (music := own_music(wildcards)) and data_digest(music)


def analysis_settings(wildcards):
    return {k: value for k, value in config["analysis"].items() if k not in ("music", "archives")}


def analysis_shards(wildcards):
    if wildcards.table == ANALYSIS_FILES["notes"] and not config["analysis"]["notes"]:
        raise WorkflowError("For a table of notes, set analysis.notes to true.")
    pattern = f"{ANALYSIS_SHARD}/{wildcards.table}"
    shards = range(config["analysis"]["shards"])
    return expand(pattern, collection=wildcards.collection, shard=shards)


def analysis_targets(wildcards):
    settings, known = config["analysis"], config["data"]["archives"]
    if unknown := [name for name in settings["archives"] if name not in known]:
        raise WorkflowError(f"No archive '{unknown[0]}'; choose from {', '.join(known)}.")
    collections = [OWN_MUSIC] * bool(settings["music"]) + settings["archives"]
    if not collections:
        raise WorkflowError("Name some music in the config, as analysis.music or .archives.")
    tables = [name for key, name in ANALYSIS_FILES.items() if key != "notes" or settings["notes"]]
    return [f"results/analysis/{name}/{table}" for name in collections for table in tables]
