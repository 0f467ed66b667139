// Adopting a definition that was found in the text: on a term's page, or in a row of the queue.
import { post, say } from "./requests.js";

// `button` is the one that was pressed, if any. The key adopts the first that is on offer.
export function adoptDefinition(button, { api, term, row, send, change }) {
  const found = button?.closest("[data-found]") ?? (term ? document : row)?.querySelector("[data-found][data-first]");
  if (!found) {
    const offered = term && document.querySelector("[data-found]");
    return say(offered ? "the entry has a definition; choose “Use this instead” to replace it" : "there is no definition to adopt", true);
  }
  const text = found.dataset.found;
  if (term) {
    const form = found.closest("form");
    const was = form.elements.definition.value;
    // One key must not replace what the user is typing.
    if (was.trim() && !button?.closest("[data-found]")) return say("you have typed a definition; clear it first, or press “Adopt”", true);
    return change("adopt", () => ({ key: term.dataset.key, entry: form.dataset.entry, text, was }));
  }
  send(async () => {
    const { summary } = await post(`${api}/adopt`, { key: row.dataset.key, text });
    found.querySelector(".badge").textContent = "Definition";
    delete found.dataset.first;
    say(summary);
  });
}
