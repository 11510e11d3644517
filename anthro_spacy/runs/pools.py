"""Where batches are scored: in this process, in worker processes, or on a Dask cluster."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, Pipe, wait
from threading import Thread, current_thread, main_thread
from typing import Any, NamedTuple

from ..errors import AnthroError
from .settings import Execution
from .worker import score_batch, score_on_one_core

# Enough to keep each worker busy while the oldest batch is awaited.
BATCHES_PER_WORKER = 3
_WORKER_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")},
    # loky would take a model that loads late for a leak, and start the worker again.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}


class Pool(NamedTuple):
    # Takes the arguments of `score_batch`, and gives a future: the standard library's, or Dask's.
    score: Callable[..., Any]
    look_ahead: Callable[[], int]
    wait: Callable[[Any], list[Any]] = lambda future: future.result()


def open_pool(execution: Execution, tell: Callable[[str], None]) -> AbstractContextManager[Pool]:
    if execution.scheduler:
        from .cluster import cluster_pool

        return cluster_pool(execution.scheduler, tell)
    if execution.workers > 1:
        return _process_pool(execution.workers)
    return nullcontext(Pool(lambda *batch: finished(score_batch(*batch)), lambda: 0))


def finished(value: Any) -> Future:
    future: Future = Future()
    future.set_result(value)
    return future


@contextmanager
def _process_pool(workers: int) -> Iterator[Pool]:
    from loky import ProcessPoolExecutor

    # loky's workers would outlive a parent that is killed, so they watch this pipe.
    lifeline, held = Pipe(duplex=False)
    executor = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(lifeline,), env=_WORKER_ENVIRONMENT
    )

    def score(*batch: Any) -> Future:
        with _interrupts_deferred():
            return executor.submit(score_on_one_core, *batch)

    with lifeline, held:
        try:
            yield Pool(score, lambda: BATCHES_PER_WORKER * workers)
        except BrokenExecutor:
            raise AnthroError(
                "A worker process died, most likely for want of memory: try fewer workers."
            ) from None
        finally:
            executor.shutdown(kill_workers=True)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Ctrl-C would leave the executor half started, and make a new worker print a traceback."""
    if not hasattr(signal, "pthread_sigmask") or current_thread() is not main_thread():
        yield
        return
    # loky would start this helper, which lifts the block as it starts.
    resource_tracker.ensure_running()
    # Workers inherit the block. The handler is for a signal that reaches another of our threads.
    arrived = []
    handler = signal.signal(signal.SIGINT, lambda *_: arrived.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if arrived:
            signal.raise_signal(signal.SIGINT)


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_parent() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_the_parent, daemon=True).start()
