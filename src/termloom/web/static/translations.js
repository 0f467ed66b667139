// Picking, correcting and deprecating translations, by key or button.
import { element, sentence } from "./elements.js";
import { post, say } from "./requests.js";

// In a list, one key makes the translation that a row shows first the preferred one.
export function pickInRow(row, api, send) {
  const first = row?.querySelector(".translated bdi:not(.deprecated)");
  if (!first) return say("there is no translation to pick; open the term to type one", true);
  send(async () => {
    const shown = [...row.querySelectorAll(".translated bdi")];
    const seen = Object.fromEntries(shown.map((each) => [each.textContent, each.dataset.usage || null]));
    const choice = { key: row.dataset.key, language: first.lang, text: first.textContent, seen };
    const { summary } = await post(`${api}/translate`, choice);
    first.className = first.dataset.usage = "preferred";
    first.title = "Preferred";
    say(summary);
  });
}

const section = document.getElementById("translations");
const rows = [...(section?.querySelectorAll(".translation") ?? [])];
const current = () => section.querySelector(".translation.current");

// What this page shows of each translation, so that a colleague's later choice is not overruled.
function seenUsages({ entryId, language }) {
  const alike = rows.map((row) => row.dataset).filter((each) => each.entryId === entryId && each.language === language);
  return new Map(alike.map(({ text, usage }) => [text, usage || null]));
}

// `change(body, onRefusal)` sends a choice and loads the page again. Returns the actions by key.
export function translationKeys(change, reload) {
  const form = section?.querySelector("form");
  if (!form) return {};
  const input = form.querySelector("input");
  const controls = section.querySelector(".choices");
  const cursorName = `termloom translation ${section.dataset.entryId}`;
  let corrected = null;

  function moveTo(row) {
    if (!row) return;
    current()?.classList.remove("current");
    row.classList.add("current");
    form.hidden = true;
    row.querySelector(".heading").after(controls, form);
    sessionStorage.setItem(cursorName, row.dataset.text);
  }

  function step(by) {
    moveTo(rows[rows.indexOf(current()) + by]);
    current()?.scrollIntoView({ block: "nearest" });
  }

  function choose(about, choice, seen = seenUsages(about)) {
    section.querySelector(".clash")?.remove();
    sessionStorage.setItem(cursorName, choice.text);
    const body = { entry: about.entryId, language: about.language, ...choice, seen: Object.fromEntries(seen) };
    change(body, (error) => {
      const clashes = error.cause?.clashes ?? [];
      if (!clashes.length) return;
      for (const { variant, theirs } of clashes) theirs ? seen.set(variant, theirs) : seen.delete(variant);
      const button = (textContent, onclick) => element("button", { type: "button", className: "button", textContent, onclick });
      const useTheirs = button("Use theirs", () => reload("kept what was chosen before"));
      const keepMine = button("Keep mine", () => choose(about, choice, seen));
      form.after(element("p", { className: "notice warning clash", role: "alert" }, `${sentence(error.message)}. `, keepMine, useTheirs));
      useTheirs.focus();
    });
  }

  function type(row) {
    corrected = row?.dataset;
    input.value = corrected?.text ?? "";
    input.lang = (corrected ?? section.dataset).language;
    form.hidden = false;
    input.focus();
  }

  const mark = (usage) => () => choose(current().dataset, { text: current().dataset.text, usage });
  const actions = {
    preferred: mark("preferred"),
    admitted: mark("admitted"),
    deprecated: mark("deprecated"),
    remove: mark(null),
    correct: () => type(current()),
    add: () => type(),
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A corrected translation keeps its usage. Any other takes the lead only if none has it.
    const picked = corrected && [...seenUsages(corrected).values()].includes("preferred");
    const usage = corrected?.usage || (picked ? "admitted" : "preferred");
    choose(corrected ?? section.dataset, { text: input.value.trim(), usage, corrects: corrected?.text });
  });
  form.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    document.activeElement.blur();
    form.hidden = true;
  });
  section.addEventListener("click", ({ target }) => {
    const [button, row] = [target.closest("[data-choice]"), target.closest(".translation")];
    if (button) actions[button.dataset.choice]();
    else if (row !== current()) moveTo(row);
  });

  moveTo(rows.find((row) => row.dataset.text === sessionStorage.getItem(cursorName)) ?? rows[0]);
  const buttons = [...controls.querySelectorAll("[data-choice]")];
  const keys = buttons.map((button) => [button.ariaKeyShortcuts.toLowerCase(), actions[button.dataset.choice]]);
  return { ...Object.fromEntries(keys), j: () => step(1), k: () => step(-1) };
}
