"""Waiting for what real services do in their own time."""

import time
from contextlib import suppress

import psutil

PATIENCE_SECONDS = 600


def until(condition, pause=0.5):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "the moment never came"
        time.sleep(pause)
    return found


def alive(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(lives, processes))


def kill(processes):
    assert processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    until(lambda: not alive(processes), pause=0.05)
