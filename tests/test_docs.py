import re

import pytest

from scripts import option_reference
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
    commands = re.findall(r"(?:cat (\S+) \| )?l2s ((?:train|eval|predict) [^#`\n]+)", README, re.M)
    assert len(commands) >= 5
    for piped, command in commands:
        done = l2s(command, stdin=(tmp_path / piped).read_bytes() if piped else b"")
        assert done.stdout or re.search("average loss|pass 1", done.stderr)
