"""Everything that imports numba. Only a run that finds its code missing from the cache comes here."""
