"""The overview, alone and inside a real report of Snakemake's."""

import subprocess
import sys

import pytest
from chromium import probed
from matplotlib.figure import Figure

from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.corpus import Protocol
from symseg.results.figure_style import WIDTH, save_figure
from symseg.workflow.report.captions import Caption, Exhibit
from symseg.workflow.report.overview import Overview
from symseg.workflow.report.run_facts import run_facts
from symseg.workflow.report.viewer import mended_report

NAME = "</script><img src=x onerror=document.title='run'> & é"
TITLES = {"extra.csv": "More", "figure2.png": "Figure 2. Tall", "table9.csv": "Table 9. Wide"}
SNAKEFILE = f"""
rule made:
    output:
        [report("results/" + n, category="A", labels={{"Result": t}}) for n, t in {TITLES}.items()],
        report("results/overview.html", category="B"),
        report("results/latex/extra.tex", category="B"),
    params:
        folder={NAME!r},
    shell:
        "false"
"""
PROBE = """<script>
(async () => {
  const report = { errors: [] };
  addEventListener("error", (event) => report.errors.push(event.message));
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 20));
    return find();
  };
  const frame = () => document.querySelector("iframe")?.contentDocument;
  await until(() => frame()?.readyState == "complete" && frame().querySelector("nav"));
  const page = frame(), root = page.documentElement;
  report.title = page.title;
  report.share = root.clientWidth / innerWidth;
  report.overflow = root.scrollWidth - root.clientWidth;
  report.text = page.body.textContent;
  const extra = page.getElementById("extra.csv"), fold = extra.closest("details");
  report.open = [fold.open];
  page.querySelector("a[href='#extra.csv']").click();
  report.open.push(fold.open);
  report.place = extra.getBoundingClientRect().top / innerHeight;
  report.latex = atob(extra.querySelector("a[download='extra.tex']").href.split(",")[1]);

  app.setView({ navbarMode: "searchresults", searchTerm: "figure 2" });
  const rows = await until(() => document.querySelector("nav tbody")?.rows);
  report.found = [...rows].map((row) => row.textContent);
  rows[0].querySelector("a").click();
  const image = await until(() => document.querySelector(".p-3 > img"));
  await until(() => image.complete && image.width > 100 && image.x < innerWidth / 2);
  const box = image.getBoundingClientRect();
  report.margins = [box.top, box.left, innerHeight - box.bottom, innerWidth - box.right];
  report.caption = results["results/figure2.png"].caption;
  document.body.textContent = "REPORT" + JSON.stringify(report) + "END";
})();
</script>"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "results"
    folder.mkdir()
    write_table(folder / "extra.csv", [{"file": NAME, "notes": 7}])
    write_table(folder / "table9.csv", [{f"column_{n}": n for n in range(40)}])
    save_figure(Figure((WIDTH, 9)), folder / "figure2.png", f"Song: {NAME}.")
    exhibits = [Exhibit(folder / n, NAME, Caption(t, "By ``a<b``.")) for n, t in TITLES.items()]
    splits, protocol = {"train": 1200, "test": 3}, Protocol(("strict",))
    census = Census("mine", NAME, "About.", None, {"kept": 1203}, splits, protocol, None)
    defaults = {"user": {"music": None, "track": 1}, "data": {"archives": {}}}
    config = {"user": {"music": NAME, "track": 1}, "data": {"archives": {"essen": {}}}}
    provenance = {"code": {"version": "1.2", "commit": "abcdef012345"}, "config": config}
    facts = run_facts(provenance, defaults, [("phrases", census)])
    Overview(folder / "overview.html", folder / "latex").write(facts, exhibits)
    return folder


@pytest.fixture(scope="module")
def report(results):
    (results.parent / "Snakefile").write_text(SNAKEFILE, "utf-8")
    command = [sys.executable, "-m", "snakemake", "--report", "report.html"]
    subprocess.run(command, cwd=results.parent, check=True, capture_output=True)
    file = results.parent / "report.html"
    file.write_text(mended_report(file.read_text("utf-8")), "utf-8")
    return file


def test_the_page_says_what_was_run_and_then_shows_the_numbered_results_first(results):
    page = (results / "overview.html").read_text("utf-8")
    wanted = ["symseg 1.2 (commit abcdef0)", "1,203 (1,200 to train, 3 to test)", "user.music: "]
    wanted += ["Contents", "open><summary><h3>Table 9", "open><summary><h3>Figure 2", "<h3>More"]
    places = [page.index(text) for text in wanted]
    assert places == sorted(places)
    assert "user.track" not in page and "archives" not in page and "<img src=x" not in page
    assert sorted(file.name for file in (results / "latex").iterdir()) == [
        "extra.tex",
        "table9.tex",
    ]


@pytest.mark.parametrize("size", ["1920,950", "500,800"])  # Chromium's narrowest window
def test_the_report_opens_on_the_overview_finds_titles_and_crops_nothing(report, results, size):
    seen = probed(report, PROBE, f"--window-size={size}", "--allow-file-access-from-files")
    assert (seen["errors"], seen["title"], seen["overflow"]) == ([], "Results of symseg", 0)
    assert seen["share"] > 0.75
    assert seen["text"].count(NAME) == 6  # corpus, setting, contents, heading, cell and note
    assert seen["open"] == [False, True] and 0 < seen["place"] < 1
    assert seen["latex"] == (results / "latex" / "extra.tex").read_text()
    assert seen["found"] == ["Figure 2. Tall figure2.png"]
    assert min(seen["margins"]) >= 0
    assert "Song: &lt;/script&gt;" in seen["caption"]
