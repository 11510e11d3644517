"""Score on a Dask cluster. Its TLS settings come from Dask's own configuration."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from ..about import __version__
from ..errors import AnthroError
from .pools import BATCHES_PER_WORKER, Pool
from .worker import score_on_one_core

# How often a waiting run asks after the workers, and how often in a row its batch may be held up.
CHECK_SECONDS = 5.0
_MAX_STALLS = 4
_MORE_MEMORY = "Give each a --memory-limit of 4GB or more, and run the command again."


@contextmanager
def cluster_pool(address: str, tell: Callable[[str], None]) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise AnthroError("A scheduler needs Dask: pip install 'en_anthro[dask]'") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        cause = " ".join(str(error.__cause__ or error).split())
        advice = " Check Dask's TLS settings." if address.startswith("tls://") else ""
        raise AnthroError(
            f"{address}: no Dask scheduler answers there ({cause}).{advice}"
        ) from None

    def look_ahead() -> int:
        # Asked afresh, as a cluster grows while its jobs leave the queue.
        return BATCHES_PER_WORKER * max(len(client.nthreads()), 1)

    def score(*batch: Any) -> Any:
        call = pickle.dumps((score_on_one_core, *batch))
        return client.submit(_on_our_version(__version__), call, pure=False)

    with client:
        try:
            if not client.nthreads():
                tell(f"Waiting for a worker to join {address}.")
            yield Pool(score, look_ahead, lambda future: _result(client, future, address))
        except KilledWorker:
            raise AnthroError(
                f"{address}: one batch ended several workers in turn. {_MORE_MEMORY}"
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(
                error, CancelledError | CommClosedError
            ):
                raise
            raise AnthroError(f"{address}: the connection to the scheduler was lost.") from None


def _on_our_version(version: str) -> Callable[[bytes], Any]:
    """Dask sends an inner function whole, so this runs even where our modules are missing."""

    def call(pickled: bytes) -> Any:
        theirs = "no en_anthro"
        try:
            import anthro_spacy

            theirs = f"en_anthro {anthro_spacy.__version__}"
            if anthro_spacy.__version__ != version:
                return theirs
            function, *arguments = pickle.loads(pickled)
        except (ImportError, AttributeError):
            return theirs
        return function(*arguments)

    return call


def _result(client: Any, future: Any, address: str) -> list[Any]:
    stalls = 0
    while not future.done():
        try:
            future.exception(CHECK_SECONDS)
        except TimeoutError:
            stalls = stalls + 1 if _is_stalled(client, future) else 0
        if stalls == _MAX_STALLS:
            raise AnthroError(
                f"{address}: Dask has paused its workers for want of memory. {_MORE_MEMORY}"
            )
    results = future.result()
    if isinstance(results, str):
        raise AnthroError(
            f"{address}: a worker has {results}, which is not this machine's en_anthro "
            f"{__version__}. Install the same everywhere, and start the workers again."
        )
    return results


def _is_stalled(client: Any, future: Any) -> bool:
    """Dask pauses a worker until it frees memory, which one that holds a model never does."""
    workers = client.scheduler_info(n_workers=-1)["workers"]
    paused = [name for name, worker in workers.items() if worker["status"] == "paused"]
    if not paused:
        return False
    # A batch that was begun before the pause still ends.
    if client.call_stack(keys=[future.key]):
        return False
    held = client.processing(paused).values()
    return len(paused) == len(workers) or any(future.key in keys for keys in held)
