// "Refresh now" asks Airflow's own API, which checks the right to trigger the DAG.
import { post, say } from "./requests.js";

for (const button of document.querySelectorAll("[data-trigger]")) {
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      await post(button.dataset.trigger, { logical_date: null });
      location.reload();
    } catch (error) {
      say(error.message, true);
      button.disabled = false;
    }
  });
}

if (document.querySelector("[data-active]")) setTimeout(() => location.reload(), 5000);
