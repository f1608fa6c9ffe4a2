"""Training on Dask workers, by iterative parameter mixing (McDonald, Hall and Mann, 2010).

`shards` divides the data, `worker` trains on one shard, `changes` mixes what the workers learned, and `driver`
leads the rounds on a `cluster`. Only the options are here, because every run imports them.
"""

from l2s_cli.options import Option, Section


class DistributedOptions(Section):
    title = "Distributed training"
    workers = Option[int | None](
        None,
        "Train on this many shards at once: in new local processes, or on the workers of --scheduler.",
        kind=int,
        low=1,
        high=4096,
    )
    scheduler = Option[str | None](
        None, "Train on this Dask cluster, whose workers must see the files at the same paths.", metavar="ADDRESS"
    )
    mixes_per_pass = Option[int | None](
        None,
        "Mix the workers' models this many times in each pass. By default 4 times in the first, then once.",
        kind=int,
        low=1,
        high=10_000,
        only=lambda options: options.wanted,
    )

    @property
    def wanted(self) -> bool:
        return (self.workers, self.scheduler) != (None, None)
