// Sending changes, and saying what came of them.
const standalone = document.querySelector(".masthead") !== null;
const OLD_ADDRESS = "Termloom was started again; open its new address in another tab, then try again";

export function say(text, failed = false) {
  const said = document.getElementById("said");
  said.textContent = text[0].toUpperCase() + text.slice(1);
  said.className = failed ? "blocked" : "";
}

export async function post(url, body = {}) {
  const json = !(body instanceof Blob);
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": json ? "application/json" : "application/octet-stream" },
    body: json ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error(`${standalone ? "Termloom" : "Airflow"} does not answer; check that it is up, then try again`);
  });
  const answer = await response.json().catch(() => ({}));
  if (response.status === 401) throw new Error(standalone ? OLD_ADDRESS : "your login has ended; log in again in a new tab");
  if (!response.ok) {
    throw new Error(typeof answer.detail === "string" ? answer.detail : response.statusText, { cause: answer });
  }
  return answer;
}
