import gc
import os

import psutil
import pytest

from ifusion.batches import results_of
from ifusion.errors import IFusionError
from ifusion.worker import WorkerProcess


def squared(number):
    if number < 0:
        os._exit(3)
    return number * number, os.getpid()


def share_out(channel):
    os.cpu_count = lambda: 2
    channel.send(results_of(squared, range(20), 10, None))


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


@pytest.mark.parametrize(("jobs", "processes"), [(0, 0), (19, 1), (45, 2)])
def test_results_keep_their_order_and_only_many_jobs_are_shared(jobs, processes):
    told = []
    results = results_of(squared, range(jobs), 10, lambda *progress: told.append(progress))
    assert [square for square, _ in results] == [number**2 for number in range(jobs)]
    assert told == [(done + 1, jobs) for done in range(jobs)]
    pids = {pid for _, pid in results}
    assert len(pids) == processes and (os.getpid() in pids) == (processes == 1)
    assert not any(map(psutil.pid_exists, pids - {os.getpid()}))
    assert gc.isenabled()


def test_a_process_that_dies_is_an_error():
    with pytest.raises(IFusionError, match="3"):
        results_of(squared, [*range(30), -1], 10, None)


def test_a_worker_can_share_out_its_jobs():
    (results,) = WorkerProcess(share_out).collect(60)
    assert len({pid for _, pid in results}) == 2
