# What each task's leaderboard rule makes of results/work/user_<task>/corpus.parquet.
USER_LEADERBOARDS = {
    "phrases": "results/phrases/user_phrases/phrases_leaderboard.csv",
    "sections": "results/sections/user_sections/sections_leaderboard.csv",
}


def user_corpus(wildcards):
    """The settings of a user's corpus, with a digest of each of its paths."""
    settings = dict(config["user"][wildcards.task])
    if not settings["music"]:
        raise WorkflowError(f"Set user.{wildcards.task}.music to your labelled files.")
    for key in ("music", "labels"):
        if settings[key]:
            settings[key] = str(Path(settings[key]).expanduser())
            settings[f"{key}_digest"] = data_digest(settings[key], key)
    return settings


def user_training_code(wildcards):
    return code("train_user_phrases", method_table("phrases")[wildcards.method])
