// "Refresh now", and the progress of a refresh. Each [data-refresh] element is about one corpus.
import { post } from "./requests.js";

const POLL_MILLISECONDS = 700;
const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The page is never reloaded under someone who is typing or deciding.
let inUse = false;
for (const kind of ["input", "keydown"]) addEventListener(kind, () => (inUse = true));

for (const box of document.querySelectorAll("[data-refresh]")) {
  const button = box.querySelector("[data-trigger]");
  const status = box.querySelector(".progress");
  const inHeader = box.matches(".masthead *");

  const show = (kind, ...content) => {
    status.className = `progress ${kind}`;
    status.replaceChildren(...content);
  };

  const showEnd = ({ status: outcome, reason }) => {
    if (!inHeader || (outcome === "published" && !inUse)) location.reload();
    else if (outcome === "failed") show("blocked", `The refresh failed: ${reason}`);
    else if (outcome === "unchanged") show("", "Nothing has changed.");
    else show("", make("a", { href: location.href.split("#")[0], textContent: "Show the new terms" }));
  };

  const watch = async (wasActive) => {
    const state = await fetch(box.dataset.refresh).then((answer) => answer.json()).catch(() => ({}));
    if (state.active === undefined && !wasActive) return;
    if (button && inHeader) button.disabled = Boolean(state.active);
    if (state.active === false) return wasActive && showEnd(state);
    if (state.active) {
      const { step = "Refreshing", done, total } = state.progress ?? {};
      show("", make("progress", total ? { max: total, value: done } : {}), `${step}…`);
    } else {
      show("blocked", "Termloom does not answer.");
    }
    setTimeout(watch, POLL_MILLISECONDS, true);
  };

  // Under Airflow the button asks Airflow's own API, which checks the right to trigger the DAG.
  button?.addEventListener("click", async () => {
    button.disabled = true;
    try {
      await post(button.dataset.trigger, { logical_date: null });
      inHeader ? watch(true) : location.reload();
    } catch (error) {
      show("blocked", sentence(error.message));
      button.disabled = false;
    }
  });

  if (inHeader || "active" in box.dataset) watch(!inHeader);
}
