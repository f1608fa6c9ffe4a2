"""The built-in tasks. A module here that holds a task of its own name is one; adding it edits nothing else."""
