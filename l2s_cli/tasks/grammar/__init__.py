"""Grammar correction: each noun phrase's article and number, learned from clean text with errors injected."""

from l2s_cli.tasks.grammar.task import Grammar

__all__ = ["Grammar"]
