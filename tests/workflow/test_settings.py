"""The config, its schema, the pins and the profile agree with each other."""

import re
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from projects import ROOT
from snakemake.exceptions import WorkflowError

from symseg.workflow.config import load_schema, resolve_config


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def resolved(config):
    resolve_config(config, ROOT)
    return config


def test_every_key_of_the_schema_has_a_description_and_a_default():
    def check(schema, defaults):
        if "properties" in schema:
            assert schema["additionalProperties"] is False
            assert set(schema["properties"]) == set(defaults)
            for key, inner in schema["properties"].items():
                assert inner["description"]
                check(inner, defaults[key])

    check(load_schema(ROOT), load("config.yaml"))


@pytest.mark.parametrize("preset", sorted((ROOT / "config").glob("*.yaml")), ids=lambda p: p.name)
def test_presets_are_valid_and_change_something(preset):
    assert resolved(load(preset)) != resolved({})


def test_values_typed_on_the_command_line_get_their_types():
    typed = {"seeds": ["3"], "epochs": 2.0, "request_gpu": "true", "max_songs": "null"}
    config = resolved({"phrases": typed | {"search": {"learning_rate": ["1e-3"]}}})["phrases"]
    assert [repr(config[key]) for key in typed] == ["[3]", "2", "True", "None"]
    assert config["search"]["learning_rate"] == [0.001]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"phrase": {}}, "phrase: unknown key; did you mean 'phrases'"),
        ({"phrases": {"seeds": [1, 1]}}, "phrases.seeds: .* non-unique"),
        ({"phrases": {"epochs": 1.5}}, "phrases.epochs: 1.5 is not"),
        ({"phrases": {"epochs": {"a": 1}}}, "phrases.epochs: .* is not"),
        ({"phrases": {"model": {"dropout": float("nan")}}}, "phrases.model.dropout: 'nan'"),
        ({"leaderboard": {"methods": {"phrases": ["mine"]}}}, "leaderboard.methods.phrases.0"),
        ({"phrase": None}, "phrase: unknown key"),
        ({"data": {"archives": {"esen": {"file": "x"}}}}, "data.archives.esen"),
    ],
)
def test_a_fault_is_named(config, message):
    with pytest.raises(WorkflowError, match=message):
        resolved(config)


def test_the_conda_environment_has_the_packages_pins():
    def pins(lines):
        return {canonicalize_name(pin.name): pin.specifier for pin in map(Requirement, lines)}

    constraints = pins((ROOT / "constraints.txt").read_text().splitlines())
    environment = pins(load("envs/symseg.yaml")["dependencies"][-1]["pip"])
    assert environment.items() <= constraints.items()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for name, allowed in pins(project["dependencies"]).items():
        (pin,) = environment[name]
        assert pin.version in allowed


def test_the_slurm_profile_sizes_every_rule_that_it_submits():
    text = "".join(path.read_text() for path in (ROOT / "rules").glob("*.smk"))
    blocks = re.findall(r"^(?:use rule \w+ as|rule) (\w+).*\n((?: .*\n)+)", text, re.MULTILINE)
    rules = {name for name, body in blocks if "output:" in body}
    local = set(re.findall(r"\w+", "".join(re.findall(r"^localrules:\n((?: .*\n)+)", text, re.M))))
    profile = load("profiles/slurm/config.yaml")
    assert set(profile["set-resources"]) == rules - local
    assert set(profile["groups"]) <= rules - local
    assert all("attempt" in sizes["mem_mb"] for sizes in profile["set-resources"].values())


def test_each_rule_digests_the_script_that_it_runs():
    text = "".join(path.read_text() for path in (ROOT / "rules").glob("*.smk"))
    run = set(re.findall(r'script_file\("(\w+)"\)', text))
    assert run == {path.stem for path in (ROOT / "workflow_scripts").glob("*.py")}
    assert run == set(re.findall(r'\bcode\(\s*"(\w+)"', text))
    for body in re.findall(r"^rule \w+:\n((?: .*\n)+)", text, re.MULTILINE):
        assert len(set(re.findall(r'\b(?:code|script_file)\(\s*"(\w+)"', body))) <= 1
