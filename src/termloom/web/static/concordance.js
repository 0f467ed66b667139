// A click on a line opens its passage underneath, and another closes it.
async function toggle(row, link) {
  const opening = link.ariaExpanded !== "true";
  link.ariaExpanded = String(opening);
  if (!opening) return row.nextElementSibling.remove();

  const below = row.parentElement.insertRow(row.sectionRowIndex + 1);
  below.className = "opened";
  const cell = Object.assign(below.insertCell(), { colSpan: row.cells.length });
  const add = (className) => cell.appendChild(Object.assign(document.createElement("p"), { className }));
  try {
    const response = await fetch(link.dataset.passage);
    const passage = await response.json();
    if (!response.ok) throw new Error(passage.detail);
    const mark = Object.assign(document.createElement("mark"), { textContent: passage.match });
    add("passage").append(passage.before, mark, passage.after);
    const names = new Set([passage.source, passage.document, passage.page && `page ${passage.page}`]);
    add("muted").append([...names].filter(Boolean).join(" · "));
  } catch (error) {
    add("notice blocked").append(`The passage could not be opened: ${error.message}`);
  }
}

addEventListener("click", (event) => {
  const row = event.target.closest(".kwic tr");
  const link = row?.querySelector("[data-passage]");
  // Leave it to the browser to select text, or to open the passage in a new tab.
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!event.target.closest("a") && !getSelection().isCollapsed) return;
  event.preventDefault();
  toggle(row, link);
});
