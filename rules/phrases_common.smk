from symseg.phrases.meters import METER_GROUPS, meter_slug

PHRASES = config["phrases"]
# Each edition has its own folder, so that switching back to one retrains nothing.
ESSEN = f"results/work/{plan.study['phrases']}"
ESSEN_NAME = load_corpus(plan.study["phrases"]).title
if PHRASES["max_songs"]:
    ESSEN_NAME += f", sample of {PHRASES['max_songs']}"
PAPER = "Phrases by the paper's method"
METERS = [meter_slug(group) for group in METER_GROUPS]
SEEDS = PHRASES["seeds"]
# Without tasks_per_gpu=0, the SLURM plugin gives srun options that conflict.
GPUS = {"gpu": 1, "tasks_per_gpu": 0} if PHRASES["request_gpu"] else {}

FRAMES = f"{ESSEN}/frames/{{meter}}.parquet"
MODEL = f"{ESSEN}/models/{{meter}}/seed{{seed}}.safetensors"
LOSSES = f"{ESSEN}/losses/{{scope}}/seed{{seed}}.parquet"
SINGLE_LOSSES = LOSSES.format(scope="all", seed=PHRASES["single_seed"])


def phrase_corpus(part="songs"):
    """The paper's `songs`, or the other `traditions`."""
    return f"{ESSEN}/{part}.parquet"


def predictions(*variants):
    return {variant: f"{ESSEN}/predictions/{variant}.json" for variant in variants}


def training_frames(wildcards):
    return expand(FRAMES, meter=METERS if wildcards.meter == "all" else wildcards.meter)


def pipeline_of_seed(wildcards):
    """By the seed's value, not its place, so that a new seed leaves the other models alone."""
    return PHRASES["pipelines"][int(wildcards.seed) % len(PHRASES["pipelines"])]


def model_for_each_meter(wildcards):
    meters = ["all"] * len(METERS) if wildcards.scope == "all" else METERS
    return [MODEL.format(meter=meter, seed=wildcards.seed) for meter in meters]
