"""Audits, readable models, caches and the other habits of VW's command line."""

from pathlib import Path

import pytest

from tests.peer import assert_alike, assert_same_as_vw, ours, refusal, stream, theirs, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("options", ["-q ab", "--sgd -l 0.1", "--oaa 3"])
def test_audit_shows_what_vws_does(capfd, options):
    def entries(text):
        return "\n".join(" ".join(sorted(line.split("\t"))) for line in text.splitlines())

    write("1 tag|a x y:2 |b z\n2 |a x | w:0.5\n3 |b z:q\n")
    theirs(f"-d data --audit {options}")
    assert_alike(entries(ours(f"-d data --audit {options}").stdout), entries(capfd.readouterr().out))


def test_audit_changes_no_prediction():
    write(stream("candidates", 10))
    ours("-d data --csoaa_ldf m -q sa --probabilities -p plain")
    assert "*a^" in ours("-d data --csoaa_ldf m -q sa --probabilities -p audited -a").stdout
    assert Path("plain").read_text() == Path("audited").read_text()


def test_readable_weights_are_vws():
    write(stream("class"))
    ours("-d data --oaa 3 --l1 0.0001 -f model")
    ours("-i model --no_stdin --readable_model again")
    ours("-d data --oaa 3 --l1 0.0001 --readable_model direct")
    assert Path("again").read_text() == Path("direct").read_text()
    ours("-d data --oaa 3 --readable_model ours")
    theirs("-d data --oaa 3 --readable_model vw --predict_only_model")
    assert_alike(*(Path(name).read_text().split("\n:0\n")[1] for name in ("ours", "vw")))


def test_a_stale_or_shared_cache_changes_nothing():
    write(stream("real"), "old"), write(stream("real", seed=1))
    expected = ours("-d data --passes 2 -p -").stdout
    ours("-d old --cache_file cache --hash all")
    assert ours("-d data --passes 2 --cache_file cache -p -").stdout == expected
    assert ours("-d data --passes 2 -c -k -p -").stdout == expected
    Path("data").unlink()
    assert ours("--passes 2 --cache_file cache --no_stdin -p -").stdout == expected


def test_a_cache_stands_in_for_empty_standard_input_only(l2s):
    first = l2s("--cache_file cache -p -", stdin="1 | a\n1 | a\n").stdout
    assert l2s("--cache_file cache -p -").stdout == first == "0\n0.506931\n"
    assert l2s("--cache_file cache -p -", stdin="1 | b\n").stdout == "0\n"


def test_a_cache_erases_nothing_and_notices_damage():
    write("1 | a\n"), write("precious", "notes")
    assert "would be erased" in refusal("-d data --cache_file notes")
    ours("-d data --cache_file cache")
    write(Path("cache").read_bytes()[:-2], "cache")
    assert "cut short" in refusal("--cache_file cache --no_stdin")
    assert "also an input" in refusal("-d data --readable_model data")


def test_save_per_pass_names_models_as_vw_does(tmp_path):
    write(stream("real"))
    ours("-d data --passes 3 --holdout_off --save_per_pass -f ours")
    theirs("-d data --passes 3 --holdout_off --save_per_pass -c -f vw")
    assert {path.suffix for path in tmp_path.glob("ours*")} == {path.suffix for path in tmp_path.glob("vw*")}
    theirs("-d data -t -i vw.2 -p expected")
    assert_alike(ours("predict data -i ours.2").stdout, Path("expected").read_text())


@pytest.mark.parametrize(
    ("options", "reduction"),
    [("--invariant", "csoaa --invariant"), ("--csoaa_ldf m", "csoaa"), ("--wap_ldf m", "wap")],
)
def test_vws_learner_options_choose_the_reduction_under_search(options, reduction):
    write("1 | a\n2 | b\n\n2 | b\n1 | a c\n")
    search = "-d data --search 2 --search_task sequence -r -"
    assert ours(f"{search} {options} -f model").stdout == ours(f"{search} --search_reduction {reduction}").stdout
    assert ours("predict data -i model").stdout == "1 2 \n2 1 \n"


@pytest.mark.parametrize(
    ("options", "message"),
    [("--search_metatask debug", "--search_beam"), ("--cb_adf", "contextual bandits"), ("--ect=3", "--oaa")],
)
def test_vws_other_options_are_refused_by_name(options, message):
    error = refusal(f"-d data {options}")
    assert "is an option of VW" in error
    assert message in error


@pytest.mark.parametrize("options", ["-q ab ac", "--ngram 2 3 -q ab", "--ignore a b", "--interactions abc ab --sgd"])
def test_one_option_takes_several_values(options):
    assert_same_as_vw(stream("real"), options)


def test_a_file_after_an_option_of_several_values_is_data():
    write(stream("real"), "ac")
    assert ours("train -q ab ac").loss == ours("train -d ac -q ab").loss
    assert "gone.vw" in refusal("train -q ab gone.vw")
