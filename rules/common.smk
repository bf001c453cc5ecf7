from symseg.workflow.code_digest import CodeDigests
from symseg.workflow.data_digest import data_digest

ENV = str(ROOT / "envs" / "symseg.yaml")

# Rules set `params: code=code("<script>")`, a digest of the code that their script uses, and so
# rerun when that code changes. profiles/default turns off the rerun for a script's file time.
code = CodeDigests(ROOT / "workflow_scripts")


def script_file(name):
    return str(ROOT / "workflow_scripts" / f"{name}.py")


def archive(name):
    """The path of a verified archive from `data.archives`."""
    origin = "local" if config["data"]["local_folder"] else "downloads"
    return f"resources/{origin}/{name}.tar.gz"


def archive_entry(wildcards):
    return config["data"]["archives"][wildcards.archive]


def local_archive(wildcards):
    return str(Path(config["data"]["local_folder"], archive_entry(wildcards)["file"]).expanduser())


def local_archive_digest(wildcards):
    return data_digest(local_archive(wildcards))


def reported(path, category):
    """A result that goes into the report, with its caption from rules/captions/<stem>.rst."""
    # The report makes each category a link target, whose name would end at a colon.
    category = category.replace(":", ",") if isinstance(category, str) else category
    return report(path, caption=str(caption_file(path)), category=category)


def as_pdf(*pictures):
    """The vector form, which `save_figure` writes beside each PNG file."""
    return [report(path.replace(".png", ".pdf"), category="Figures as PDF") for path in pictures]


def caption_file(path):
    return ROOT / "rules" / "captions" / f"{Path(path).stem}.rst"
