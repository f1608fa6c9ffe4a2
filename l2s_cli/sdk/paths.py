"""Feature templates that follow paths through a task's records, as a parser's do."""

from l2s_cli.search.path_templates import PathTemplates

__all__ = ["PathTemplates"]
