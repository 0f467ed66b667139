// Downloads through a script, so that a refusal is shown beside the form and not as raw JSON.
import { element, sentence } from "./elements.js";

const form = document.getElementById("export");
const notice = form.querySelector(".notice");
const button = form.querySelector("button");

async function download() {
  const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  notice.hidden = button.disabled = true;
  await download().catch((error) => Object.assign(notice, { hidden: false, textContent: `${sentence(error.message)}.` }));
  button.disabled = false;
});
