// The corrections to a folder's pieces, one entry for each piece and level, kept in the browser.
// Firefox gives each file a storage of its own, so links also carry them from page to page.

const corrections = (() => {
  const LONGEST_CARRIED = 700_000; // characters; Firefox refuses an address of over a million
  const prefix = `symseg 1 ${new URL(".", new URL(links?.index ?? ".", location.href)).pathname} `;
  const entries = new Map();
  const keyOf = (source, level) => `${prefix}${level} ${source}`;
  let isKept = true;

  function take(entry) {
    const isWhole = typeof entry?.source === "string" && Array.isArray(entry.rows);
    const key = isWhole && keyOf(entry.source, entry.level);
    if (!key || !(entry.time > (entries.get(key)?.time ?? 0))) return false;
    entries.set(key, entry);
    return true;
  }

  function keep(entry) {
    try {
      localStorage.setItem(keyOf(entry.source, entry.level), JSON.stringify(entry));
    } catch {
      isKept = false;
    }
  }

  function parsed(text) {
    try {
      return JSON.parse(text);
    } catch {
      return null;
    }
  }

  /** Other tabs may have added some. */
  function refresh() {
    try {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(prefix)) take(parsed(localStorage.getItem(key)));
      }
    } catch {
      isKept = false;
    }
  }

  refresh();
  const carried = parsed(new URLSearchParams(location.hash.slice(1)).get("corrections"));
  if (Array.isArray(carried)) {
    carried.filter(take).forEach(keep);
    if (isKept) history.replaceState(null, "", location.pathname + location.search);
  }

  /** The address of another page, with the settings and the newest corrections. */
  function linkTo(page) {
    let room = LONGEST_CARRIED;
    const newest = [...entries.values()]
      .sort((a, b) => b.time - a.time)
      .map((entry) => encodeURIComponent(JSON.stringify(entry)))
      .filter((text) => (room -= text.length + 1) > 0);
    return (
      `${page}?${settings}`.replace(/\?$/, "") + (newest.length ? `#corrections=[${newest}]` : "")
    );
  }

  // Only the link that is used gets so long an address.
  for (const kind of ["click", "auxclick", "contextmenu"]) {
    addEventListener(
      kind,
      ({ target }) => {
        const link = target.closest?.("a[data-page]");
        if (link) link.href = linkTo(link.dataset.page);
      },
      true,
    );
  }

  return {
    refresh,
    isKept: () => isKept,
    get: (source, level) => entries.get(keyOf(source, level)),
    /** An entry without rows says that an earlier one was withdrawn. */
    all: () => [...entries.values()].filter((entry) => entry.rows.length),
    put(entry) {
      const earlier = entries.get(keyOf(entry.source, entry.level))?.time ?? 0;
      const stamped = { ...entry, time: Math.max(Date.now(), earlier + 1) };
      take(stamped);
      keep(stamped);
    },
  };
})();

const linkProperties = (page) => ({ href: page, dataset: { page } });
