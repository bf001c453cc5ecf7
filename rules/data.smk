wildcard_constraints:
    archive="|".join(config["data"]["archives"]),


# Compute nodes often have no network.
localrules:
    retrieve_archive,
    link_archive,


rule retrieve_archive:
    output:
        "resources/downloads/{archive}.tar.gz",
    log:
        "logs/retrieve_archive/{archive}.log",
    cache: "omit-software"
    conda:
        ENV
    params:
        code=code("retrieve_archive"),
        archive=archive_entry,
    script:
        script_file("retrieve_archive")


rule link_archive:
    output:
        "resources/local/{archive}.tar.gz",
    log:
        "logs/link_archive/{archive}.log",
    conda:
        ENV
    params:
        code=code("link_archive"),
        archive=archive_entry,
        source=local_archive,
        digest=local_archive_digest,
    script:
        script_file("link_archive")
