"""A Dask client, on the user's cluster or on one made for the run."""

import contextlib
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from l2s_cli.errors import L2sError, OptionError

PATIENCE = 60  # Seconds to wait for a cluster to have a worker that can take work.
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


def _version_finder() -> Callable[[], str]:
    """The function is local, so it travels whole, and runs on a worker that has any l2s or none."""

    def find() -> str:
        import importlib.util
        import pathlib
        import zlib

        spec, digest = importlib.util.find_spec("l2s_cli"), 0
        if spec is None or spec.origin is None:
            return "no l2s"
        for file in sorted(pathlib.Path(spec.origin).parent.rglob("*.py")):
            digest = zlib.crc32(file.read_bytes(), digest)
        return f"the l2s with checksum {digest:08x}"

    return find


class Workers:
    """The workers of a cluster, as they come, go, and are paused by Dask for want of memory."""

    def __init__(self, client: Any) -> None:
        self._client, self._find_version = client, _version_finder()
        self._version, self._checked = self._find_version(), set[str]()

    def statuses(self) -> dict[str, str]:
        """By address: running, paused, and so on."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        return {address: worker["status"] for address, worker in workers.items()}

    def running(self) -> list[str]:
        """The addresses of those that can take work, once there is one."""
        deadline = time.monotonic() + PATIENCE
        while "running" not in (statuses := self.statuses()).values():
            if time.monotonic() > deadline:
                cause = "paused near their memory limit; raise it" if statuses else "gone; start some"
                raise L2sError(f"for {PATIENCE} seconds the cluster's workers have all been {cause}")
            time.sleep(0.1)
        running = sorted(address for address, status in statuses.items() if status == "running")
        self._check_versions([address for address in running if address not in self._checked])
        return running

    def _check_versions(self, addresses: list[str]) -> None:
        """Workers with other code would hash or learn differently, and mixing their models would be nonsense."""
        found = self._client.run(self._find_version, workers=addresses, on_error="ignore") if addresses else {}
        for address, version in found.items():
            if version != self._version:
                raise L2sError(f"the worker {address} has {version}, but this is {self._version}; install the same")
        self._checked.update(found)
