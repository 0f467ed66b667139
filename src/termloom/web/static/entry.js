// An entry's form: what the user has changed in it, beside the version that the user saw.
import { element } from "./elements.js";

const initial = (field) => field.defaultValue ?? [...field.options].find((o) => o.defaultSelected).value;
const variantRows = (form) => [...form.querySelectorAll("[data-spelling]")];
const variantRow = (form, text) => variantRows(form).find((row) => row.dataset.spelling === text);
const usageOf = (row) => row.querySelector("select");
const newVariant = (form) => form.querySelector("[data-variant]");

// The stored value that a field replaces. It is not always the one that the page first showed.
const was = (field) => field.dataset.was ?? initial(field);
const isChanged = (field) => field.value !== (field.dataset.saved ?? initial(field));
const rebase = (field, stored) => Object.assign(field.dataset, { was: stored, saved: stored });

export function editsOf(form) {
  const edits = { entry: form.dataset.entry, values: {}, was: {}, usages: Object.create(null), delete: [] };
  for (const field of [...form.querySelectorAll("[name]")].filter(isChanged)) {
    edits.values[field.name] = field.value;
    edits.was[field.name] = was(field);
  }
  const seen = [[was(form.elements.headword), "preferred"]];
  for (const row of variantRows(form)) {
    const { spelling } = row.dataset;
    seen.push([spelling, was(usageOf(row))]);
    if (row.matches(".deleted")) edits.delete.push(spelling);
    else if (isChanged(usageOf(row))) edits.usages[spelling] = usageOf(row).value;
  }
  edits.was_usages = Object.fromEntries(seen);
  const added = newVariant(form).value.trim();
  if (added && !variantRow(form, added)) edits.usages[added] = "admitted";
  return Object.keys({ ...edits.values, ...edits.usages }).length || edits.delete.length ? edits : null;
}

// A later step may be refused and leave the page as it is, so the form must know what is saved.
export function markSaved(form, edits) {
  for (const [name, value] of Object.entries(edits.values)) rebase(form.elements[name], value);
  for (const [text, usage] of Object.entries(edits.usages)) {
    if (variantRow(form, text)) rebase(usageOf(variantRow(form, text)), usage);
    else newVariant(form).value = "";
  }
  for (const text of edits.delete) variantRow(form, text)?.remove();
  for (const notice of form.querySelectorAll(".clash")) notice.remove();
  form.querySelector("[data-unsaved]").hidden = true;
  keepUnsaved(form);
}

// Shows a colleague's value beside the user's. Saving again then replaces that value knowingly.
export function showClashes(form, clashes, save) {
  for (const notice of form.querySelectorAll(".clash")) notice.remove();
  for (const { field: name, variant, theirs, by } of clashes) {
    const row = variant && variantRow(form, variant);
    const field = variant ? row && usageOf(row) : form.elements[name];
    const notice = element("div", { className: "notice warning clash", role: "alert" });
    if (!field || theirs === null) {
      notice.append(`“${variant}” has just been ${theirs ? `made ${theirs}` : "split off or deleted"}, so your change to it cannot be saved.`);
      if (row) row.replaceWith(notice);
      else newVariant(form).parentElement.before(notice);
      continue;
    }
    const choice = (textContent, choose) =>
      element("button", { type: "button", className: "button", textContent, onclick() {
        rebase(field, theirs);
        choose();
        notice.remove();
        if (!form.querySelector(".clash button")) save();
      } });
    const useTheirs = () => {
      field.value = theirs;
      row?.classList.remove("deleted");
    };
    notice.append(`${by ?? "Someone"} has just changed this to: ${theirs || "(empty)"}\n`);
    notice.append(choice("Keep mine", () => {}), choice("Use theirs", useTheirs));
    (row || field.closest(".pair") || field.closest("label")).after(notice);
  }
  keepUnsaved(form);
}

// Unsaved edits stay in the browser, so that they outlast another page, an undo or a closed tab.
const storageKey = ({ dataset }) => `termloom unsaved ${dataset.corpus} ${dataset.entry}`;

export function keepUnsaved(form) {
  const edits = editsOf(form);
  if (edits) localStorage.setItem(storageKey(form), JSON.stringify(edits));
  else discardUnsaved(form);
}

export const discardUnsaved = (form) => localStorage.removeItem(storageKey(form));

export function restoreUnsaved(form) {
  const edits = JSON.parse(localStorage.getItem(storageKey(form)));
  const restore = (field, value, seen) => {
    if (isChanged(field)) return; // typed before this script arrived
    field.value = value;
    if (isChanged(field) && seen !== undefined) field.dataset.was = seen;
  };
  if (edits) {
    for (const [name, value] of Object.entries(edits.values)) {
      restore(form.elements[name], value, edits.was[name]);
    }
    for (const [text, usage] of Object.entries(edits.usages)) {
      const row = variantRow(form, text);
      const seen = Object.hasOwn(edits.was_usages, text);
      if (row && seen) restore(usageOf(row), usage, edits.was_usages[text]);
      else if (!row && !seen) restore(newVariant(form), text);
    }
    for (const text of edits.delete) variantRow(form, text)?.classList.add("deleted");
    form.querySelector("[data-unsaved]").hidden = !editsOf(form);
  }
  keepUnsaved(form);
  form.addEventListener("input", () => keepUnsaved(form));
}
