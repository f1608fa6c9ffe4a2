"""A transition-based dependency parser. `decoder` is the place to start reading."""

from l2s_cli.tasks.dep_parser.task import dep_parser

__all__ = ["dep_parser"]
