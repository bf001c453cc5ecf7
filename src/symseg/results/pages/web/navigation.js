// Links to the index and to the neighbours, in the order that the index showed.

function showLinks() {
  if (!links) return;
  const targets = {
    index: links.index,
    ...links[settings.get("order") === "file" ? "file" : "doubt"],
  };
  for (const name of ["previous", "index", "next"]) {
    if (targets[name]) byId(name).href = byId(name).dataset.page = targets[name];
  }
  const order = settings.get("order") === "file" ? "" : ", least certain first";
  byId("place").textContent = targets.place + order;
  byId("neighbours").hidden = false;
}
