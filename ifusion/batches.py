"""Long runs of independent jobs, such as reading a thousand bundles."""

import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from ifusion.errors import IFusionError
from ifusion.worker import Channel, WorkerProcess

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_PROCESSES = 8  # each holds its own copy of the libraries, over 100 MB
_AHEAD = 4  # jobs that a process is given at first, so that it never waits for the next


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes millions of objects and no cycles, which Python would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def results_of(
    work: Callable[[Job], Result], jobs: Sequence[Job], per_process: int, progress: Callable[[int, int], None] | None
) -> list[Result]:
    """In the jobs' order. They are shared among the cores if each gets `per_process`, which repay starting it.

    `work`, the jobs and the results must be picklable.
    """
    count = min(os.cpu_count() or 1, MOST_PROCESSES, len(jobs) // per_process)
    results: dict[int, Result] = {}
    for number, result in _shared(work, jobs, count) if count > 1 else _alone(work, jobs):
        results[number] = result
        if progress:
            progress(len(results), len(jobs))
    return [results[number] for number in range(len(jobs))]


def _do(work: Callable[[Job], Result], job: Job) -> Result:
    with collector_paused():
        return work(job)


def _alone(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
    return ((number, _do(work, job)) for number, job in enumerate(jobs))


def _serve(channel: Channel[tuple[int, Job], tuple[int, Result]], work: Callable[[Job], Result]) -> None:
    while True:
        number, job = channel.receive()
        channel.send((number, _do(work, job)))


def _shared(work: Callable[[Job], Result], jobs: Sequence[Job], count: int) -> Iterator[tuple[int, Result]]:
    """Unlike those of a ProcessPoolExecutor, these processes end when their parent is killed."""
    waiting, left, news = enumerate(jobs), len(jobs), threading.Event()
    workers: list[WorkerProcess[tuple[int, Job], tuple[int, Result]]] = []
    try:
        for _ in range(count):
            workers.append(worker := WorkerProcess(_serve, work))
            worker.watch(news.set)
            for job in islice(waiting, _AHEAD):
                worker.send(job)
        while left:
            news.wait(0.5)  # on Windows, Ctrl+C does not interrupt an endless wait
            news.clear()
            for worker in workers:
                if not worker.alive:
                    raise IFusionError(worker.failure)
                for answer in worker.received():
                    for job in islice(waiting, 1):
                        worker.send(job)
                    left -= 1
                    yield answer
    finally:
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.wait()
