"""Training on Dask workers, by iterative parameter mixing (McDonald, Hall and Mann, 2010).

`shards` divides the data, `worker` trains on one shard, `changes` mixes what the workers learned, and `driver`
leads the rounds on a `cluster`.
"""
