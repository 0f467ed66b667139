from termloom.config.jobs import SCALABILITY_JOB, id_at
from tests.web.filled import save_experiment


def test_a_runs_tab_leads_to_its_results_or_its_failure(get, stored, host):
    def run(name, state, corpus=stored.name, **details):
        added = host.add_run(SCALABILITY_JOB, name, state, form={"corpus": corpus}, **details)
        return id_at(added.requested_at)

    save_experiment(stored, run("good", "success"))
    save_experiment(stored, run("killed", "failed", failures={"": "it was killed"}), "running")
    run("refused", "failed", failures={"": "a size is too large"})
    run("mistyped", "failed", "typo", failures={"": "check the name"})
    run("waiting", "queued")
    expected = {
        "good": "15,000",
        "killed": "It was killed.",
        "refused": "A size is too large.",
        "mistyped": "Check the name.",
        "waiting": "has not ended",
    }
    for name, text in expected.items():
        page = get("dag-run", dag_id=SCALABILITY_JOB, run_id=name).text
        assert text in page
        assert ("notice blocked" in page) == (name in ("killed", "refused"))
