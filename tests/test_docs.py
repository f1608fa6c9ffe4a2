import itertools
import json
import re
import statistics

import pytest

from l2s_cli import Estimator
from scripts import option_reference
from scripts.experiments import extraction
from tests.conftest import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_option_reference_is_current():
    assert option_reference.PAGE.read_text(encoding="utf-8") == option_reference.page()


def test_the_readme_lists_every_page():
    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= set(re.findall(r"docs/([\w-]+\.md)", README))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_s_commands_and_task_run(l2s, tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tmp_path / "tagger.py").write_text(re.search(r"```python\n(.*?)```", README, re.S)[1])
    commands = re.findall(r'(?:cat (\S+) \| |echo "(.*)" \| )?l2s ((?:train|eval|predict) [^#`\n]+)', README, re.M)
    assert len(commands) >= 5
    for piped, echoed, command in commands:
        done = l2s(command, stdin=(tmp_path / piped).read_bytes() if piped else echoed)
        assert done.stdout or re.search("average loss|pass 1|is trained", done.stderr)
        if echoed:
            shown, answer = json.loads(re.search(r"```json\n(.*?)```", README, re.S)[1]), json.loads(done.stdout)
            assert answer["spans"] == [pytest.approx(span, abs=0.005) for span in shown["spans"]]


def small_sets(corpora):
    for name, size in itertools.product(extraction.SMALL, extraction.SIZES):
        words, gold = extraction.read(corpora, name, "test")
        yield extraction.f1(gold, Estimator().fit(*extraction.read(corpora, name, "train", size)).predict(words))


def score(corpora, files, measure, **options):
    train, test = (corpora / files.format(split) for split in ("train", "test"))
    return Estimator(**options).fit(train).evaluate(test)[measure]


FIGURES = {
    "Six small extraction sets": lambda corpora: statistics.mean(small_sets(corpora)),
    "CoNLL-2000 chunks": lambda corpora: score(corpora, "conll2000/{}.txt.gz", "f1", format="conll"),
    "Hungarian from raw text to trees": lambda corpora: score(corpora, "ud_hungarian/hu_szeged-ud-{}.conllu.gz", "las"),
    "English from raw text to trees": lambda corpora: score(corpora, "ud_ewt/en_ewt-ud-{}.conllu.gz", "las"),
}


@pytest.mark.parametrize(("job", "figure"), re.findall(r"^\| \[(.*?)\]\S*#accuracy\).*?\| ([\d.]+) \|", README, re.M))
def test_the_readme_s_accuracy_figures_hold(shared, job, figure):
    assert FIGURES[job](shared / "corpora") == pytest.approx(float(figure), abs=0.1)
