"""A Dask client, on the user's cluster or on one made for the run."""

import contextlib
import logging
import warnings
from collections.abc import Iterator
from typing import Any

from l2s_cli.errors import OptionError

PATIENCE = 60  # Seconds to wait for a cluster to have a worker.
_LOOPBACK = "127.0.0.1"


def _local_cluster(workers: int) -> Any:
    """Every port is on loopback, those of the status pages too. Dask's memory limit would only restart workers."""
    from distributed import LocalCluster

    return LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        worker_dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


@contextlib.contextmanager
def connected(address: str | None, workers: int | None) -> Iterator[Any]:
    try:
        import dask.config
        from distributed import Client
    except ImportError:
        raise OptionError("distributed training needs Dask: pip install 'l2s-cli[dask]'") from None

    with contextlib.ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")  # Scattered data would die with its worker.
        if address is None:
            stack.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
        target = address or stack.enter_context(_local_cluster(workers or 1))
        try:
            # Results skip the scheduler only where the workers are sure to be within reach.
            made = Client(target, set_as_default=False, timeout=10, direct_to_workers=address is None)  # type: ignore[no-untyped-call]
            client = stack.enter_context(made)
        except (OSError, ValueError) as error:
            raise OptionError(f"--scheduler {address}: no Dask scheduler answers there ({error})") from error
        yield client


def living_workers(client: Any) -> list[str]:
    """Their addresses, once there is one."""
    if not (found := client.nthreads()):
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise OptionError(f"the cluster has had no worker for {PATIENCE} seconds; start some") from None
        found = client.nthreads()
    return sorted(found)
