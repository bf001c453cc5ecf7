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
        reported("results/provenance.json", "Overview"),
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
        TARGETS,
        rules.record_provenance.output,
    output:
        reported("results/overview.html", "Overview"),
    log:
        "logs/build_overview.log",
    conda:
        ENV
    params:
        code=code("build_overview"),
        captions=overview_captions,
    script:
        script_file("build_overview")


rule build_report:
    input:
        overview=rules.build_overview.output[0],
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
