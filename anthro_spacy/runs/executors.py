"""Where batches are scored: in this process, in worker processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from multiprocessing.connection import Connection, wait
from threading import Lock, Thread
from typing import Any, NamedTuple

from ..errors import AnthroError
from .settings import Execution
from .worker import analyse_on_one_core, analyse_texts

# Enough to keep each worker busy while the oldest batch is awaited.
BATCHES_PER_WORKER = 3
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
# A worker that ended while sending a result would leave its parent waiting for the rest.
_BETWEEN_TASKS = Lock()


class Pool(NamedTuple):
    submit: Callable[..., Any]  # Gives a future: the standard library's, or Dask's.
    analyse: Callable[..., list[Any]]
    look_ahead: Callable[[], int]


def open_pool(execution: Execution, tell: Callable[[str], None]) -> AbstractContextManager[Pool]:
    if execution.scheduler:
        return _dask_pool(execution.scheduler, tell)
    if execution.workers > 1:
        return _process_pool(execution.workers)
    return nullcontext(Pool(_call_now, analyse_texts, lambda: 0))


def finished(value: Any) -> Future:
    future: Future = Future()
    future.set_result(value)
    return future


def _call_now(function: Callable[..., Any], *arguments: Any) -> Future:
    return finished(function(*arguments))


@contextmanager
def _process_pool(workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")
    # The workers see this pipe close when the run fails, and when this process is killed.
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, context, _start_worker, (lifeline,))

    def submit(*call: Any) -> Future:
        with _interrupts_deferred():
            return executor.submit(_run_task, *call)

    try:
        yield Pool(submit, analyse_on_one_core, lambda: BATCHES_PER_WORKER * workers)
    except BrokenProcessPool:
        raise AnthroError(
            "A worker process died, most likely for want of memory: try fewer workers. "
            "In a script, start workers under `if __name__ == '__main__':`."
        ) from None
    finally:
        held.close()
        executor.shutdown(cancel_futures=True)
        lifeline.close()


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """A worker started in here inherits the block, so Ctrl-C never makes it print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_task(function: Callable[..., Any], *arguments: Any) -> Any:
    _BETWEEN_TASKS.release()
    try:
        return function(*arguments)
    finally:
        _BETWEEN_TASKS.acquire()


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_run() -> None:
        wait([lifeline])
        parent = multiprocessing.parent_process()
        while parent and parent.is_alive() and not _BETWEEN_TASKS.acquire(timeout=0.1):
            continue
        os._exit(0)

    _BETWEEN_TASKS.acquire()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    Thread(target=end_with_the_run, daemon=True).start()


@contextmanager
def _dask_pool(address: str, tell: Callable[[str], None]) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise AnthroError("A scheduler needs Dask: pip install 'en_anthro[dask]'") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise AnthroError(f"{address}: no Dask scheduler answers there ({error}).") from None

    def look_ahead() -> int:
        # Asked afresh, as a cluster grows while its jobs leave the queue.
        return BATCHES_PER_WORKER * max(len(client.nthreads()), 1)

    with client:
        try:
            if not client.nthreads():
                tell(f"Waiting for a worker to join {address}.")
            yield Pool(partial(client.submit, pure=False), analyse_on_one_core, look_ahead)
        except KilledWorker:
            raise AnthroError(
                f"{address}: one batch ended several workers in turn. Give each 2 GB of memory."
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(
                error, CancelledError | CommClosedError
            ):
                raise
            raise AnthroError(f"{address}: the connection to the scheduler was lost.") from None
