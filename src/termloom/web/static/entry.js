// An entry's form: what the user has changed in it, beside what it held before.
const initial = (field) => field.defaultValue ?? [...field.options].find((o) => o.defaultSelected).value;

export function editsOf(form) {
  const edits = { entry: form.dataset.entry, values: {}, was: {}, usages: Object.create(null) };
  for (const field of form.querySelectorAll("[name]")) {
    if (field.value === initial(field)) continue;
    edits.values[field.name] = field.value;
    edits.was[field.name] = field.dataset.was ?? initial(field);
  }
  for (const variant of form.querySelectorAll("[data-spelling]")) {
    const usage = variant.querySelector("select");
    if (usage.value !== initial(usage)) edits.usages[variant.dataset.spelling] = usage.value;
  }
  const added = form.querySelector("[data-variant]").value.trim();
  if (added) edits.usages[added] ??= "admitted";
  return Object.keys({ ...edits.values, ...edits.usages }).length ? edits : null;
}
