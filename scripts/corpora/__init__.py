"""The public corpora: where they come from, how to fetch them and how to write them as VW text."""
