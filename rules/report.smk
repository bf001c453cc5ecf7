include: "report_common.smk"


TARGETS = list(dict.fromkeys(TARGETS))


report: str(ROOT / "rules" / "captions" / "workflow.rst")


localrules:
    record_provenance,
    build_overview,
    build_report,


rule record_provenance:
    input:
        results=TARGETS,
        essen=phrase_corpus(),
    output:
        reported("results/provenance.json", ABOUT_THE_RUN),
    log:
        "logs/record_provenance.log",
    conda:
        ENV
    params:
        code=code("record_provenance"),
        config=config,
        data=data_in_use(),
        version=code_version(ROOT),
    script:
        script_file("record_provenance")


rule build_overview:
    input:
        results=TARGETS,
        provenance=rules.record_provenance.output[0],
        censuses=[CENSUS.format(task=task, corpus=corpus) for task, corpus in corpora_in_use()],
    output:
        page=reported("results/overview.html", ABOUT_THE_RUN),
        latex=report(
            directory("results/latex"), category="Tables as LaTeX", patterns=["{name}.tex"]
        ),
    log:
        "logs/build_overview.log",
    conda:
        ENV
    params:
        code=code("build_overview"),
        exhibits=exhibits,
        defaults=read_config(DEFAULTS),
    script:
        script_file("build_overview")


rule build_report:
    input:
        overview=rules.build_overview.output.page,
        provenance=rules.record_provenance.output[0],
    output:
        "results/report.html",
    log:
        "logs/build_report.log",
    conda:
        ENV
    params:
        code=code("build_report"),
        snakefile=str(ROOT / "Snakefile"),
        python=sys.executable,
    script:
        script_file("build_report")
