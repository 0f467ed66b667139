// Search as you type: fetch the page that the form would lead to, and swap in its changed parts.
const form = document.getElementById("search");
let timer, request;

async function search() {
  const given = [...new FormData(form)].filter(([name, value]) => value && `${name}=${value}` !== "min_frequency=1");
  const url = `${location.pathname}?${new URLSearchParams(given)}`;
  request?.abort();
  request = new AbortController();
  try {
    const response = await fetch(url, { signal: request.signal });
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-searched]")) {
      part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
  } catch (error) {
    // Loading the page itself shows what went wrong.
    if (error.name !== "AbortError") form.submit();
    return;
  }
  dispatchEvent(new Event("results"));
  history.replaceState(null, "", url);
  // On this event Airflow copies the frame's address into the browser's.
  window.frameElement?.dispatchEvent(new Event("load"));
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, 150);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
