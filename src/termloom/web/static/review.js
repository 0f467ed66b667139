// Reviewing by keyboard or button: on a list's selected rows, else its current row, or on one term.
import { adoptDefinition } from "./definitions.js";
import { sentence } from "./elements.js";
import { discardUnsaved, editsOf, keepUnsaved, markSaved, restoreUnsaved, showClashes } from "./entry.js";
import { showPreview } from "./preview.js";
import { post, say } from "./requests.js";
import { pickInRow, translationKeys } from "./translations.js";

const api = document.getElementById("actions").dataset.api;
const term = document.querySelector("h1[data-key]");
const preview = document.getElementById("preview");
const all = (selector) => [...document.querySelectorAll(selector)];
const rows = () => all("tr[data-key]");
const current = () => document.querySelector("tr.current");
const box = (row) => row.querySelector("[type=checkbox]");
const selected = () => rows().filter((row) => box(row).checked);

// Changes go one at a time, so that a quick Undo takes back the right one.
let last = Promise.resolve();
const send = (change) => (last = last.then(change).catch((error) => say(error.message, true)));

// An undo moves the cursor when its answer comes, so the keys pressed after it must wait.
let undoing = null;
let reloading = false;
const afterUndo = (act) => (undoing ? undoing.then(() => afterUndo(act)) : reloading || act());

// The message and the cursor outlast a reload, and the cursor a visit to a term's page.
const cursorName = () => `termloom cursor ${location.pathname}${location.search}`;
const keepCursor = (cursor) => sessionStorage.setItem(cursorName(), JSON.stringify(cursor));

function reload(said) {
  reloading = true;
  sessionStorage.setItem("termloom said", said);
  const address = new URL(location);
  if (!term || address.searchParams.get("key") === term.dataset.key) return location.reload();
  address.searchParams.set("key", term.dataset.key);
  location.replace(address);
}

function moveTo(row) {
  if (!row) return;
  current()?.classList.remove("current");
  row.classList.add("current");
  row.scrollIntoView({ block: "nearest" });
  keepCursor({ key: row.dataset.key, place: rows().indexOf(row) });
}

async function saveEntries() {
  let answer;
  for (const form of all("form.entry")) {
    const edits = editsOf(form);
    if (!edits) continue;
    answer = await post(`${api}/edit`, { key: term.dataset.key, ...edits }).catch((error) => {
      showClashes(form, error.cause?.clashes ?? [], save);
      throw error;
    });
    markSaved(form, edits);
    term.dataset.key = answer.key ?? term.dataset.key;
  }
  return answer;
}

const save = () => send(async () => reload((await saveEntries())?.summary ?? "nothing had changed"));

// What is typed in an entry is saved first, since the page is then loaded again.
function change(action, body, onRefusal) {
  send(async () => {
    await saveEntries();
    const { summary, key } = await post(`${api}/${action}`, body()).catch((error) => {
      onRefusal?.(error);
      throw error;
    });
    if (key && term) term.dataset.key = key;
    else if (key) keepCursor({ key, place: 0 });
    reload(summary);
  });
}

function showStatuses(statuses) {
  const changed = rows().filter((row) => Object.hasOwn(statuses, row.dataset.key));
  for (const row of changed) {
    const now = (row.dataset.status = statuses[row.dataset.key]);
    Object.assign(row.querySelector(".status"), { className: `badge status ${now}`, textContent: sentence(now) });
  }
  return changed;
}

function decide(status) {
  const chosen = term ? [term] : selected().length ? selected() : [current()].filter(Boolean);
  if (!chosen.length) return;
  const body = () => {
    const seen = Object.fromEntries(chosen.map(({ dataset }) => [dataset.key, dataset.status]));
    return { keys: Object.keys(seen), status, seen };
  };
  if (term) return change("decide", body);
  for (const tick of all(".tick input")) tick.checked = false;
  moveTo(chosen.at(-1).nextElementSibling);
  send(async () => {
    const { summary, statuses, related } = await post(`${api}/decide`, body());
    showStatuses({ ...related, ...statuses });
    say(summary, Object.values(statuses).some((now) => now !== status));
    if (all("#queue").length && !all("[data-status=undecided]").length && !undoing) {
      keepCursor({ place: 0 });
      reload(summary);
    }
  });
}

function undo() {
  undoing = send(async () => {
    const { summary, kind, statuses } = await post(`${api}/undo`);
    const [row] = showStatuses(statuses);
    moveTo(row);
    if (row && kind === "decision") return say(summary);
    // If the term is not in the list afterwards, no row is current, so that A accepts no other.
    if (kind === "decision") keepCursor({ key: Object.keys(statuses)[0] });
    reload(summary);
  }).then(() => (undoing = null));
}

// The file and the status that the preview is about.
let upload;
function importPath(options) {
  const overwrite = preview.querySelector("input").checked;
  return `import?${new URLSearchParams({ filename: upload.file.name, status: upload.status, overwrite, ...options })}`;
}

function previewImport() {
  say(`reading ${upload.file.name}…`);
  send(async () => {
    showPreview(preview, await post(`${api}/${importPath({ preview: true })}`, upload.file));
    say("check the preview, then apply the import");
  });
}
preview?.addEventListener("change", previewImport);

const ACTIONS = {
  accepted: () => decide("accepted"),
  rejected: () => decide("rejected"),
  undecided: () => decide("undecided"),
  undo,
  adopt: (button) => adoptDefinition(button, { api, term, row: current(), send, change }),
  pick: () => pickInRow(current(), api, send),
  merge() {
    const keys = selected().map((row) => row.dataset.key);
    if (keys.length < 2) say("select two or more terms to merge; the first gives the headword", true);
    else change("merge", () => ({ keys }));
  },
  split(button) {
    const spellings = [button.closest("[data-spelling]").dataset.spelling];
    change("split", () => ({ key: term.dataset.key, entry: button.form.dataset.entry, spellings }));
  },
  delete(button) {
    button.closest("[data-spelling]").classList.add("deleted");
    keepUnsaved(button.form);
    save();
  },
  discard(button) {
    discardUnsaved(button.form);
    reload("discarded what was not saved");
  },
  apply() {
    preview.hidden = true;
    say(`importing ${upload.file.name}…`);
    change(importPath(), () => upload.file);
  },
  cancel() {
    preview.hidden = true;
    say("nothing was imported");
  },
};
const down = () => moveTo(current() ? current().nextElementSibling : rows()[0]);
const up = () => moveTo(current()?.previousElementSibling);
const ROW_KEYS = {
  j: down, arrowdown: down, k: up, arrowup: up,
  x: () => current() && box(current()).click(),
  enter: () => current()?.querySelector("a").click(),
  "/": () => document.querySelector("[type=search]")?.select(),
};

const translate = (choice, onRefusal) => change("translate", () => ({ key: term.dataset.key, ...choice }), onRefusal);
const TRANSLATION_KEYS = translationKeys(translate, reload);

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("#preview")) return;
  // A filter keeps the focus once it is chosen, but letters are still meant for the list.
  const inFilter = event.target.matches("#search select") && /^[a-z/]$/.test(key);
  if (!inFilter && event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "arrowdown" && event.target.type === "search") event.target.blur();
    return;
  }
  if (key === "enter" && event.target.matches("a, button")) return;
  const button = all("#actions button").find((b) => b.ariaKeyShortcuts.toLowerCase() === key);
  const act = button ? ACTIONS[button.dataset.action] : rows().length ? ROW_KEYS[key] : TRANSLATION_KEYS[key];
  if (!act) return;
  event.preventDefault();
  if (inFilter) event.target.blur();
  // A key that is held down must not run through the list.
  if (!((button || term) && event.repeat)) afterUndo(act);
});

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) afterUndo(() => ACTIONS[button.dataset.action](button));
  else if (target.closest("[data-restart], nav a")) keepCursor({ place: 0 });
  else if (target.matches("[data-all]")) for (const row of rows()) box(row).checked = target.checked;
  else moveTo(target.closest("tr[data-key]"));
});

const FORMS = {
  add: ({ term }) => change("add", () => ({ term })),
  merge: ({ other }) => change("merge", () => ({ keys: [term.dataset.key, other] })),
  import(chosen) {
    upload = chosen;
    preview.hidden = true;
    preview.querySelector("input").checked = false;
    previewImport();
  },
  entry: save,
};

addEventListener("submit", (event) => {
  const form = event.target;
  const act = FORMS[form.dataset.entry ? "entry" : form.id];
  if (!act) return;
  event.preventDefault();
  act(Object.fromEntries(new FormData(form)));
});

addEventListener("results", () => rows()[0]?.classList.add("current"));

// Going back shows the browser's old copy of the page, without the decisions made since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") location.reload();

const said = sessionStorage.getItem("termloom said");
sessionStorage.removeItem("termloom said");
if (said) say(said);
const { key, place } = JSON.parse(sessionStorage.getItem(cursorName())) ?? { place: 0 };
const atPlace = place === undefined ? undefined : rows()[Math.min(place, rows().length - 1)];
moveTo(rows().find((row) => row.dataset.key === key) ?? atPlace);
if (said && !key && !term) scrollTo(0, 0);
all("form.entry").forEach(restoreUnsaved);
window.focus();
