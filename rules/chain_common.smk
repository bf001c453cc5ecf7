from symseg.corpora.corpus import corpus_table, load_corpus
from symseg.methods import method_table
from symseg.prepare.tasks import TASK_TABLE
from symseg.workflow.plan import SHIPPED, Plan, Run, slug

plan = Plan(config)

LEADERBOARD = "All methods on all corpora"

CORPUS = "results/work/{task}/{corpus}/corpus.parquet"
CENSUS = "results/work/{task}/{corpus}/census.json"
DUPLICATES = "results/{task}/{corpus}/duplicates.csv"
TRAINED = "results/{task}/{corpus}/{task}_{method}.safetensors"
TEACHER = "results/sections/{corpus}/sections_teacher.safetensors"
ENSEMBLE = "results/models/ensemble.safetensors"
PREDICTIONS = "results/work/{task}/{corpus}/predictions/{method}/{model}/{part}.jsonl"
PREDICTION_TIME = PREDICTIONS.replace(".jsonl", ".seconds")
SCORES = "results/work/{task}/{corpus}/scores.csv"


def filled(pattern, **wildcards):
    """The pattern with only these wildcards filled in."""
    return expand(pattern, **wildcards, allow_missing=True)[0]


def corpus_result(path):
    """A result that the report files under its corpus's name, and says what music that is."""
    return reported(path, corpus_category)


def corpus_category(wildcards):
    task, corpus = wildcards.get("task", "sections"), wildcards["corpus"]
    # The report makes each category a link target, whose name would end at a colon.
    return f"{task.capitalize()} of {load_corpus(corpus).title} ({corpus})".replace(":", ",")


def user_category(wildcards):
    task = wildcards.get("task", "phrases")
    return corpus_category({"task": task, "corpus": f"user_{task}"})


def corpus_archives(wildcards):
    corpus = load_corpus(wildcards.corpus)
    if wildcards.task not in corpus.tasks:
        raise WorkflowError(f"The corpus '{wildcards.corpus}' has no {wildcards.task}.")
    return {name: archive(name) for name in corpus.archives}


def corpus_code(wildcards):
    packages = load_corpus(wildcards.corpus).packages
    return code("build_corpus", corpus_table()[wildcards.corpus], *packages)


def corpus_settings(wildcards):
    return plan.settings(wildcards.corpus)


def corpus_threads(wildcards):
    """One process unpacks and stores the files, and it can keep three readers busy."""
    return 3 if load_corpus(wildcards.corpus).is_parallel else 1


def held_out_corpora(wildcards):
    pairs = plan.held_out(wildcards.task, wildcards.corpus)
    return [CORPUS.format(task=task, corpus=corpus) for task, corpus in pairs]


def method_name(wildcards):
    methods = plan.methods(wildcards.task)
    if wildcards.method not in methods:
        raise WorkflowError(f"No method '{wildcards.method}'; choose from {', '.join(methods)}.")
    return methods[wildcards.method]


def method_module(task, name):
    return method_table(task).get(name, name)


def training_code(wildcards):
    return code("train_model", method_module(wildcards.task, method_name(wildcards)))


def training_aids(wildcards):
    is_taught = (wildcards.task, wildcards.method) == ("sections", "unsupervised")
    needs_teacher = is_taught and not load_corpus(wildcards.corpus).adapts
    return {"teacher": TEACHER.format(corpus=wildcards.corpus)} if needs_teacher else {}


def training_settings(wildcards):
    corpus = load_corpus(wildcards.corpus)
    if not corpus.may_train:
        raise WorkflowError(f"The terms of '{wildcards.corpus}' allow only scoring on it.")
    steps = config["phrase_methods"]["steps"].get(wildcards.method)
    has_steps = wildcards.task == "phrases" and not corpus.adapts
    return {"corpus": wildcards.corpus, "adapts": corpus.adapts, "steps": has_steps and steps}


def model_file(wildcards):
    if wildcards.model == SHIPPED:
        return []
    if wildcards.method == "ensemble":
        return ENSEMBLE
    return TRAINED.format(task=wildcards.task, corpus=wildcards.model, method=wildcards.method)


def prediction_code(wildcards):
    return code("predict", method_module(wildcards.task, method_name(wildcards)))


def prediction_settings(wildcards):
    sections, name = config["sections"], method_name(wildcards)
    settings = {"method": name, "granularity": 0, "timeout": 120, "shards": 1}
    if wildcards.task == "sections":
        settings["timeout"] = sections["timeout"]
        # The thesis's table stays as it is, and another's function may take no granularity.
        if name in method_table("sections") and name not in THESIS_METHODS:
            settings["granularity"] = sections["granularity"]
    return settings | ({} if wildcards.part == "scored" else {"shards": sections["shards"]})


def run_files(pattern, task, corpus, runs):
    return [
        pattern.format(task=task, corpus=corpus, method=slug(method), model=model, part="scored")
        for method, model in runs
    ]


def corpus_runs(wildcards):
    return [tuple(run) for run in plan.runs(wildcards.task, wildcards.corpus)]


def corpus_predictions(wildcards):
    """The thesis's searches have rules of their own, which follow the config's settings."""
    runs = corpus_runs(wildcards)
    files = run_files(PREDICTIONS, wildcards.task, wildcards.corpus, runs)
    return [
        (
            BOUNDARIES.format(corpus=wildcards.corpus, method=method)
            if wildcards.task == "sections" and method in SEARCHES
            else file
        )
        for (method, _), file in zip(runs, files)
    ]


def scoring_code(wildcards):
    return code("score_corpus", *method_table(wildcards.task).values())
