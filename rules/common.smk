from symseg.workflow.code_digest import CodeDigests
from symseg.workflow.data_digest import data_digest
from symseg.workflow.report.captions import Caption

ENV = str(ROOT / "envs" / "symseg.yaml")
# The priority of long jobs and of those before them, so that short jobs fill the cores at the end.
LONG = 1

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
    """A result that goes into the report and the overview, under this heading."""
    caption, kind = caption_file(path), Path(path).suffix[1:].upper()
    labels = {"Result": f"{Caption.read(caption).title} ({kind})"}
    return report(path, caption=str(caption), category=category, labels=labels)


def as_pdf(*pictures):
    """The vector form, which `save_figure` writes beside each PNG file."""
    return [report(path.replace(".png", ".pdf"), category="Figures as PDF") for path in pictures]


def caption_file(path):
    """Named after the result's stem, or after its whole name where two results share a stem."""
    own = ROOT / "rules" / "captions" / f"{Path(path).name}.rst"
    return own if own.exists() else own.with_name(f"{Path(path).stem}.rst")
