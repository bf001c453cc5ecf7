PHRASE_METHODS = config["phrase_methods"]
LEARNED = "Phrases by our methods"
LEARNED_MODELS = {
    method: TRAINED.format(task="phrases", corpus=plan.study["phrases"], method=method)
    for method in ("unsupervised", "supervised")
}


def phrase_runs(corpus):
    """Every method, and before the others the models that the workflow trains on this corpus."""
    learned = plan.defining("phrases", "train" if load_corpus(corpus).adapts else "fit")
    learned += ["ensemble"] * (corpus == plan.study["phrases"])
    shipped = [run for run in plan.runs("phrases", corpus) if run.model == SHIPPED]
    return [tuple(run) for run in (*(Run(name, corpus) for name in learned), *shipped)]


def phrase_leaderboard_inputs(corpus):
    return {
        "corpus": CORPUS.format(task="phrases", corpus=corpus),
        "census": CENSUS.format(task="phrases", corpus=corpus),
        "predictions": run_files(PREDICTIONS, "phrases", corpus, phrase_runs(corpus)),
        "times": run_files(PREDICTION_TIME, "phrases", corpus, phrase_runs(corpus)),
    }
