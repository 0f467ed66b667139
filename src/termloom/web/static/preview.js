// Shows what an import would do, row by row, before it is applied.
import { element, sentence } from "./elements.js";

const BADGES = {
  conflict: ["In conflict", "conflict"],
  skipped: ["Skipped", "rejected"],
  changed: ["Changed", ""],
  new: ["New", "accepted"],
  kept: ["Unchanged", ""],
};

function tableRow({ place, term, result, details }) {
  const [title, tone] = BADGES[result];
  return element(
    "tr",
    {},
    element("td", {}, element("span", { className: `badge ${tone}` }, title)),
    element("td", {}, element("bdi", { className: "term" }, term), " ", element("span", { className: "muted" }, place)),
    element("td", {}, ...details.map((detail) => element("div", {}, sentence(detail)))),
  );
}

export function showPreview(section, { summary, entries, counts, rows, skipped }) {
  const notes = skipped.map((part) => `Not read: ${part}`);
  if (rows.length < entries) notes.push("Only the first rows of each kind are listed.");
  section.querySelector("h2").textContent = summary;
  section.querySelector("ul").replaceChildren(...notes.map((note) => element("li", {}, note)));
  section.querySelector("tbody").replaceChildren(...rows.map(tableRow));
  const choice = section.querySelector(".choice");
  choice.hidden = !counts.conflict && !choice.control.checked;
  section.hidden = false;
  section.focus();
}
