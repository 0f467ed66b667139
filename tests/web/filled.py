"""A BootCaT project and a scalability experiment, as their runs would leave them."""

from termloom.bootcat import rounds
from termloom.bootcat.project import Project
from termloom.bootcat.settings import Growth
from termloom.store import experiments


def paused_project(folder):
    """One round is done, and the seeds of the second await review."""
    project, seeds, proposed = Project(folder), ["rotor", "blade", "tower"], ["nacelle", "gearbox"]
    rounds.prepare(project, Growth.parse({"seeds": seeds, "provider": "brave", "pause": True}))
    terms = [{"term": term, "key": term, "frequency": 2, "documents": 1} for term in proposed]
    project.change(
        "UPDATE rounds SET seeds = ?, terms = ?, documents = 1, words = 90", seeds, terms
    )
    url = "https://wind.example/turbines/how-a-horizontal-axis-wind-turbine-works"
    project.change(
        "INSERT INTO pages (url, address, round, query, outcome) VALUES (?, ?, 1, ?, 'kept')",
        *(url, url, " ".join(seeds)),
    )
    project.change("INSERT INTO rounds (number, proposed) VALUES (2, ?)", proposed)
    project.write_seeds(2, proposed)
    return project


def save_experiment(stored, name, state="finished"):
    results = {
        str(size): {
            "documents": 5000 * size,
            "candidates": 120_000,
            "violations": 0,
            "seconds": [
                {"preprocess": 3 + size + noise, "c_value": 1.4, "nc_value": 2.4, "lidf_value": 1.6}
                for noise in (0, 0.5)
            ],
        }
        for size in (1, 2, 3)
    }
    experiments.save(
        stored.uri,
        name,
        corpus=stored.name,
        state=state,
        results=results,
        plan={"mode": "copies", "runs": 2},
        hardware={"cores": 2, "memory_gb": 8, "system": "Linux", "partitions": 2},
        versions={"pyspark": "4"},
    )
