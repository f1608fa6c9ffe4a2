"""Options are frozen, and what is saved or refused follows from their declarations."""

import pytest

from l2s_cli.errors import OptionError
from l2s_cli.options import File, Need, Option, Saved, Section, Settings


class Kitchen(Section):
    oven = Option(False, "", saved=Saved.FIXED)
    heat = Option(180, "", low=0, saved=Saved.DEFAULT, only=lambda options: options.oven)
    cook = Option("me", "", saved=Saved.FIRST)
    taste = Option(False, "", needs=Need.TRAINING)
    books = Option((), "", file=File.READ, path="[^=]*=(.+)")
    menu = Option(None, "", short="-m", file=File.WRITTEN)


def test_reading_an_option_changes_neither_what_is_saved_nor_what_is_refused():
    settings = Settings({"oven": True, "heat": "200"})
    assert Kitchen(settings).heat == 200
    assert settings.saved([Kitchen.oven]) == {"oven": True}
    with pytest.raises(OptionError, match="--heat has no effect on soup"):
        settings.check([Kitchen.oven], "soup", {})


def test_an_option_that_nothing_has_read_is_saved_and_checked():
    assert Settings({"oven": True}).saved([Kitchen]) == {"oven": True, "heat": 180, "cook": "me"}
    with pytest.raises(OptionError, match="--heat takes a whole number from 0"):
        Settings({"oven": True, "heat": -1}).check([Kitchen], "soup", {})


def test_an_option_has_an_effect_only_where_its_declaration_says():
    assert "heat" not in Settings({}).saved([Kitchen])
    with pytest.raises(OptionError, match="--heat has no effect on soup"):
        Settings({"heat": 200}).check([Kitchen], "soup", {})
    Settings({"taste": True}).check([Kitchen], "soup", {Need.PREDICTION: "training"})
    with pytest.raises(OptionError, match="--taste has no effect on prediction"):
        Settings({"taste": True}).check([Kitchen], "soup", {Need.TRAINING: "prediction"})


def test_settings_cannot_be_changed_and_defaults_make_a_copy():
    settings = Settings({})
    with pytest.raises(TypeError):
        settings.given["heat"] = 1
    assert (Kitchen(settings.with_defaults({"heat": 90})).heat, Kitchen(settings).heat) == (90, 180)


def test_given_comes_before_stored_and_stored_before_defaults():
    stored = {"oven": True, "heat": 100, "cook": "you"}
    assert Kitchen(Settings({}, stored).with_defaults({"heat": 90})).heat == 100
    settings = Settings({"heat": 120, "cook": "them"}, stored)
    assert Kitchen(settings).cook == "them"
    assert settings.saved([Kitchen]) == {"oven": True, "heat": 120, "cook": "you"}
    with pytest.raises(OptionError, match="--oven cannot change"):
        Settings({"oven": False}, stored).check([Kitchen], "soup", {})


def test_declarations_say_which_files_are_read_and_written():
    settings = Settings({"books": ["old=a.txt", "new=b=c.txt"], "menu": "out.txt", "cook": "x.txt"})
    assert settings.paths([Kitchen], File.READ) == {"--books": ["a.txt", "b=c.txt"]}
    assert settings.paths([Kitchen], File.WRITTEN) == {"-m": ["out.txt"]}
