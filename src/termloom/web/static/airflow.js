// Makes a page behave as part of the Airflow UI that frames it. Unframed, it stands alone.
const framed = window.frameElement !== null;

if (framed) {
  const host = parent.document.documentElement;
  const followTheme = () => {
    document.documentElement.style.colorScheme = host.classList.contains("dark") ? "dark" : "light";
  };
  const observer = new MutationObserver(followTheme);
  observer.observe(host, { attributeFilter: ["class"] });
  addEventListener("pagehide", () => observer.disconnect());
  followTheme();

  // The frame may not navigate the top window, so hand such links to Airflow's router.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-airflow]");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    parent.history.pushState(null, "", link.href);
    parent.dispatchEvent(new PopStateEvent("popstate"));
  });

  // The frame may not open a new tab either, so a link in Airflow's own document does it.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-outside]");
    if (!link) return;
    event.preventDefault();
    const attributes = { href: link.href, target: "_blank", rel: "noreferrer" };
    Object.assign(parent.document.createElement("a"), attributes).click();
  });
}

// The token of `termloom review` is in a cookie by now. Keep it out of bookmarks and pictures.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// On the window, so that it works before the page has finished loading.
addEventListener("change", ({ target }) => target.closest("form[data-submits]")?.submit());

addEventListener("DOMContentLoaded", () => {
  // Airflow keeps the user's time zone here. The locale "sv" gives its format, 2030-01-31 23:59:59.
  const timeZone = JSON.parse(localStorage.getItem("timezone")) ?? undefined;
  for (const element of document.querySelectorAll("time, [data-time]")) {
    const { time = element.dateTime, day, after = "" } = element.dataset;
    const moment = new Date(time);
    const shown = day === undefined
      ? moment.toLocaleString("sv", { timeZone })
      : moment.toLocaleDateString("en", { timeZone, month: "short", day: "numeric" });
    element.title = element.textContent;
    element.textContent = shown + after;
  }
});
