import socket
from pathlib import Path

import pytest

from termloom.errors import TermloomError, UnavailableError
from termloom.store import lake as lakes
from termloom.store.lake import Lake


@pytest.mark.parametrize("place", ["tmp_path", "hdfs_url"])
def test_notes_and_removal(place, request):
    lake = Lake(f"{request.getfixturevalue(place)}/a lake", "notes")
    assert (lake.runs(), lake.read_json("r1", "ingest")) == ([], None)
    for run_id, name in [("r1", "ingest"), ("r1", "ingest"), ("r1", "kept/x"), ("r2", "ingest")]:
        lake.write_json(run_id, name, {"name": name})
    assert lake.read_json("r1", "ingest") == {"name": "ingest"}

    lake.remove_run("r1", spare=["kept"])
    lake.remove_run("r2")
    lake.remove_run("r2")
    assert lake.runs() == ["r1"]
    assert lake.read_json("r1", "ingest") is None
    assert lake.read_json("r1", "kept/x") == {"name": "kept/x"}


def test_a_newer_note_is_refused(tmp_path):
    lake = Lake(str(tmp_path), "notes")
    lake.write_json("r1", "ingest", {})
    Path(tmp_path, "notes/runs/r1/ingest.json").write_text('{"format_version": 99}')
    with pytest.raises(TermloomError, match="newer Termloom"):
        lake.read_json("r1", "ingest")


def test_a_stalled_namenode_is_given_up_on(monkeypatch):
    monkeypatch.setattr(lakes, "ATTEMPT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        lake = Lake(f"hdfs://127.0.0.1:{silent.getsockname()[1]}/lake", "notes")
        with pytest.raises(UnavailableError, match="no answer in"):
            lake.write_json("r1", "ingest", {})


def test_a_lake_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match="cannot use the lake"):
        Lake(str(tmp_path / "file"), "notes").write_json("r1", "ingest", {})
