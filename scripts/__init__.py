"""Development tools: the benchmarks and the corpora that they run on."""
