// Reviewing by keyboard or button: on a list's selected rows, else its current row, or on one term.
import { editsOf } from "./entry.js";
import { post, say } from "./requests.js";

const api = document.getElementById("actions").dataset.api;
const term = document.querySelector("h1[data-key]");
const all = (selector) => [...document.querySelectorAll(selector)];
const rows = () => all("tr[data-key]");
const current = () => document.querySelector("tr.current");
const box = (row) => row.querySelector("[type=checkbox]");
const selected = () => rows().filter((row) => box(row).checked);

// Changes go one at a time, so that a quick Undo takes back the right one.
let last = Promise.resolve();
function send(change) {
  last = last.then(change).catch((error) => say(error.message, true));
}

// Where the user was, and what was said, outlast a reload.
function reload(said, key = current()?.dataset.key) {
  sessionStorage.setItem("termloom", JSON.stringify({ said, key }));
  location.reload();
}

async function saveEntries() {
  let answer;
  for (const edits of all("form.entry").map(editsOf).filter(Boolean)) {
    answer = await post(`${api}/edit`, { key: term.dataset.key, ...edits });
  }
  return answer;
}

// What is typed in an entry is saved first, since the page is then loaded again.
function change(action, body) {
  send(async () => {
    await saveEntries();
    reload((await post(`${api}/${action}`, body)).summary);
  });
}

function moveTo(row) {
  if (!row) return;
  current()?.classList.remove("current");
  row.classList.add("current");
  row.scrollIntoView({ block: "nearest" });
}

function decide(status) {
  const chosen = term ? [term] : selected().length ? selected() : [current()].filter(Boolean);
  if (!chosen.length) return;
  const body = () => {
    const seen = Object.fromEntries(chosen.map(({ dataset }) => [dataset.key, dataset.status]));
    return { keys: Object.keys(seen), status, seen };
  };
  if (term) return change("decide", body());
  for (const tick of all(".tick input")) tick.checked = false;
  moveTo(chosen.at(-1).nextElementSibling);
  send(async () => {
    const { summary, statuses } = await post(`${api}/decide`, body());
    for (const row of rows().filter((row) => Object.hasOwn(statuses, row.dataset.key))) {
      const now = (row.dataset.status = statuses[row.dataset.key]);
      const badge = { className: `badge status ${now}`, textContent: now[0].toUpperCase() + now.slice(1) };
      Object.assign(row.querySelector(".status"), badge);
    }
    if (Object.values(statuses).includes("conflict")) {
      say("someone has just decided otherwise; both are kept until you decide again", true);
    } else say(summary);
    if (all("#queue").length && !all("[data-status=undecided]").length) reload(summary, null);
  });
}

const ACTIONS = {
  accepted: () => decide("accepted"),
  rejected: () => decide("rejected"),
  undecided: () => decide("undecided"),
  undo: () => send(async () => reload((await post(`${api}/undo`)).summary)),
  merge() {
    const keys = selected().map((row) => row.dataset.key);
    if (keys.length < 2) say("select two or more terms to merge; the first gives the headword", true);
    else change("merge", { keys });
  },
  split(button) {
    const spellings = [button.closest("[data-spelling]").dataset.spelling];
    change("split", { key: term.dataset.key, entry: button.form.dataset.entry, spellings });
  },
};
const down = () => moveTo(current()?.nextElementSibling);
const up = () => moveTo(current()?.previousElementSibling);
const ROW_KEYS = {
  j: down, arrowdown: down, k: up, arrowup: up,
  x: () => box(current()).click(),
  enter: () => current().querySelector("a").click(),
  "/": () => document.querySelector("[type=search]")?.select(),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "arrowdown" && event.target.type === "search") event.target.blur();
    return;
  }
  if (key === "enter" && event.target.matches("a, button")) return;
  const button = all("#actions button").find((b) => b.ariaKeyShortcuts.toLowerCase() === key);
  const act = button ? ACTIONS[button.dataset.action] : current() && ROW_KEYS[key];
  if (!act) return;
  event.preventDefault();
  // A key that is held down must not run through the list.
  if (!(button && event.repeat)) act();
});

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) ACTIONS[button.dataset.action](button);
  else if (target.matches("[data-all]")) for (const row of rows()) box(row).checked = target.checked;
  else moveTo(target.closest("tr[data-key]"));
});

const FORMS = {
  add: ({ term }) => change("add", { term }),
  merge: ({ other }) => change("merge", { keys: [term.dataset.key, other] }),
  import({ file, status }) {
    say(`importing ${file.name}…`);
    change(`import?${new URLSearchParams({ filename: file.name, status })}`, file);
  },
  entry: () => send(async () => reload((await saveEntries())?.summary ?? "nothing had changed")),
};

addEventListener("submit", (event) => {
  const form = event.target;
  const act = FORMS[form.dataset.entry ? "entry" : form.id];
  if (!act) return;
  event.preventDefault();
  act(Object.fromEntries(new FormData(form)));
});

addEventListener("results", () => rows()[0]?.classList.add("current"));

const { said, key } = JSON.parse(sessionStorage.getItem("termloom")) ?? {};
sessionStorage.removeItem("termloom");
if (said) say(said);
moveTo(rows().find((row) => row.dataset.key === key) ?? rows()[0]);
if (said && !key) scrollTo(0, 0);
window.focus();
