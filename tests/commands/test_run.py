import pytest

from symseg.cli.run import snakemake_arguments, workflow_root

ROOT = workflow_root()
SNAKEFILE = ["--snakefile", str(ROOT / "Snakefile")]

pytestmark = pytest.mark.usefixtures("here")


def test_arguments_pass_through():
    words = ["results/table4.csv", "-n", "--config", "a=1", "--cores", "2"]
    assert snakemake_arguments(words) == [*SNAKEFILE, *words]
    assert (ROOT / "Snakefile").is_file()


def test_the_local_config_comes_first_and_presets_are_found_in_the_package(here):
    (here / "config.yaml").write_text("phrases: {epochs: 1}")
    assert snakemake_arguments(
        ["all", "--configfile", "config/full.yaml", "--profile", "default"]
    ) == [
        *("--configfile", "config.yaml", str(ROOT / "config/full.yaml")),
        *("--profile", str(ROOT / "profiles/default")),
        *SNAKEFILE,
        "all",
    ]
