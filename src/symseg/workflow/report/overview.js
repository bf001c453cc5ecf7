// Inside the report the page has no address, so a link to one of its parts would lead nowhere.
document.querySelector("nav").addEventListener("click", (event) => {
  const section = document.getElementById(event.target.getAttribute("href")?.slice(1));
  if (!section) return;
  section.closest("details").open = true;
  section.scrollIntoView();
  if (self !== top) event.preventDefault();
});
