// What every page needs.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const links = JSON.parse(byId("links").textContent);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const { style, dataset, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  for (const [name, value] of Object.entries(style ?? {})) made.style.setProperty(name, value);
  Object.assign(made.dataset, dataset);
  made.append(...children);
  return made;
}

/** How many of the sorted items have a key of at most `value`. */
function countUpTo(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Reads `to` where `from`, which rises, has the value. */
function interpolate(value, from, to) {
  const after = clamp(countUpTo(from, value), 1, from.length - 1);
  const share = clamp((value - from[after - 1]) / (from[after] - from[after - 1]) || 0, 0, 1);
  return to[after - 1] + share * (to[after] - to[after - 1]);
}

/** What the address says, which survives a reload and goes on to the next page. */
const settings = new URLSearchParams(location.search);

function keepSetting(name, value) {
  if (value) settings.set(name, value);
  else settings.delete(name);
  history.replaceState(null, "", `${location.pathname}?${settings}`.replace(/\?$/, ""));
}
