import subprocess
import sys

SCRIPT = """
import multiprocessing
import termloom.api
from termloom.services.scheduler import preload

preload()
text = ["The heat pump warms the water."]
task = multiprocessing.get_context("fork").Process(target=termloom.extract, args=[text])
task.start()
task.join(60)
task.kill()
print(task.exitcode)
"""


def test_a_fork_can_work_after_all_imports(tmp_path, monkeypatch):
    """Polars hangs in a fork once its threads have started, so no import may start them."""
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.split()[-1:] == ["0"], done.stderr
