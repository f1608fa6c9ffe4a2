"""Click commands made from declared options, with the help in groups. A task's own options join on demand."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from l2s_cli.options import Option, Section, declared_in

Given = dict[str, Any]
NO_VERB = "VW's command line"  # The object of click's context, when `train` stands in for a missing verb.


def has_verb() -> bool:
    context = click.get_current_context(silent=True)
    return context is None or context.obj != NO_VERB


def as_parameter(option: Option[Any]) -> click.Option:
    """Click only splits the command line; values are checked where they are declared."""
    names = [option.name, f"--{option.name}", *([option.short] if option.short else [])]
    if option.kind is bool:
        return click.Option(names, is_flag=True, default=None, help=option.help)
    help = option.help
    if option.choices:
        help += f" One of {', '.join(dict.fromkeys(map(str, option.choices.values())))}."
    if option.default not in (None, ()) and (option.kind is str or option.low <= option.default):
        help += f" [{option.default}]"
    metavar = option.metavar or {int: "N", float: "X"}.get(option.kind, "NAME")
    bare: dict[str, Any] = {"is_flag": False, "flag_value": option.bare} if option.bare else {}
    return click.Option(names, metavar=metavar, multiple=option.repeats, help=help, **bare)


def _task_sections(given: Given) -> Sequence[type[Section]]:
    from l2s_cli.runtime import model_file
    from l2s_cli.runtime.find_task import task_options

    if isinstance(named := given.get("search_task"), str):
        return task_options(named, None)
    if isinstance(path := given.get("initial_regressor"), str):
        return task_options(None, model_file.read(path)["stages"][-1]["options"].get("search_task"))
    return task_options(None, None)


def _could_be_a_file(word: str) -> bool:
    return "." in word or os.sep in word or Path(word).exists()


def _one_value_each(words: list[str], repeatable: set[str]) -> list[str]:
    """VW reads `-q ab ac` as `-q ab -q ac`. So do we, up to a word that could be the name of a data file."""
    spelled: list[str] = []
    for word in words:
        continues = len(spelled) > 1 and spelled[-2] in repeatable
        if continues and not word.startswith("-") and not _could_be_a_file(word):
            spelled.append(spelled[-2])
        spelled.append(word)
    return spelled


class OptionCommand(click.Command):
    """Takes files and the options of some sections. The callback gets those given, and the files as `data`."""

    def __init__(
        self,
        name: str,
        sections: Iterable[type[Section]],
        run: Callable[[Given], None],
        help: str,
        listed: Callable[[Option[Any]], bool] = lambda option: True,
    ) -> None:
        """The help shows the options that are `listed`. The others are still read, so that a refusal can say why."""
        super().__init__(name, help=help, params=[click.Argument(["files"], nargs=-1, metavar="[FILE]...")])
        self.run, self.sections, self.listed = run, list(sections), listed
        self.groups: dict[str, list[Option[Any]]] = {}

    def _add(self, sections: Iterable[type[Section]], wanted: Callable[[Option[Any]], bool]) -> None:
        for section in sections:
            taken = {parameter.name for parameter in self.params}
            options = [option for option in section.declared() if option.name not in taken and wanted(option)]
            self.groups.setdefault(section.title, []).extend(options)
            self.params += map(as_parameter, options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """To start sooner, click is told only of the options that the command line may hold.

        For the help, or an option that is not among the known, it gets them all; a lenient reading finds the task's.
        """
        names = {word[2:].partition("=")[0] for word in args if word.startswith("--")}
        letters = {f"-{letter}" for word in args if word[:1] == "-" and word[:2] != "--" for letter in word[1:]}
        wants_all = "-h" in letters or not names <= {option.name for option in declared_in(self.sections)}
        self._add(self.sections, lambda option: wants_all or option.name in names or option.short in letters)
        args = _one_value_each(args, {name for one in self.params if one.multiple for name in one.opts})
        if wants_all:
            ctx.ignore_unknown_options = True
            given, _, _ = self.make_parser(ctx).parse_args(list(args))
            ctx.ignore_unknown_options = False
            self._add(_task_sections(given), lambda option: True)
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            from l2s_cli.cli.refusals import refuse_if_vws

            refuse_if_vws(error.option_name)
            raise

    def invoke(self, ctx: click.Context) -> None:
        given = {name: value for name, value in ctx.params.items() if value not in (None, ())}
        if files := given.pop("files", ()):
            given["data"] = (*given.get("data", ()), *files)
        self.run(given)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.groups.items():
            listed = (as_parameter(option) for option in options if self.listed(option) or ctx.obj == NO_VERB)
            if records := [record for one in listed if (record := one.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=34)
