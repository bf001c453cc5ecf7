// Runs inside Snakemake's report, after its components are defined and before they are shown.
(() => {
  const FOLDER = "results/";
  const overview = results[FOLDER + "overview.html"];
  const base64 = overview.data_uri.slice(overview.data_uri.indexOf(",") + 1);
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const page = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "text/html");

  // The report travels alone, so the overview's links lead to the files that it holds.
  for (const link of page.querySelectorAll("a:not([href^='#'])")) {
    const file = results[FOLDER + decodeURIComponent(link.getAttribute("href"))];
    if (file) Object.assign(link, { href: file.data_uri, download: file.name });
    else link.removeAttribute("href");
  }
  for (const section of page.querySelectorAll("section")) {
    const result = results[FOLDER + decodeURIComponent(section.id)];
    if (result) result.caption += section.querySelector(".note").outerHTML;
  }
  // Chromium shows nothing for a data URL of over 2 MB.
  const text = "<!doctype html>" + page.documentElement.outerHTML;
  overview.data_uri = URL.createObjectURL(new Blob([text], { type: "text/html;charset=utf-8" }));

  const isNarrow = () => matchMedia("(max-width: 700px)").matches;
  App = class extends App {
    constructor(props) {
      super(props);
      const opening = { content: "html", contentPath: overview.data_uri, hideNavbar: isNarrow() };
      Object.assign(this.state, opening);
    }

    setView(view) {
      super.setView(view.content && isNarrow() ? { ...view, hideNavbar: true } : view);
    }
  };

  // Snakemake's own search reads only paths. Equal titles need their paths to stay apart.
  SearchResults.prototype.getResults = function () {
    const inPath = this.getSearchFunc();
    const term = this.props.searchTerm.trim().toLowerCase();
    return Object.entries(results).flatMap(([path, result]) => {
      const title = result.labels?.Result ?? "";
      const labels = { Result: `${title} ${path.slice(FOLDER.length)}` };
      return inPath(path) || title.toLowerCase().includes(term) ? [[path, { ...result, labels }]] : [];
    });
  };
})();
