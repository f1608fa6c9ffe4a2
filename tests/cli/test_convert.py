from tests.support import DATA

TRAIN, TEST = DATA / "names.train.conll", DATA / "names.test.conll"


def test_the_converted_text_has_the_features_that_l2s_uses(l2s, tmp_path):
    options = "--search_task sequence --base_templates none --template lower,shape@-1,suffix2+case@1"
    l2s(f"train {options} --search_history_length 1 --passes 1 -f direct", TRAIN)
    done = l2s(f"convert {options}", TRAIN)
    assert done.stderr.startswith("for --search 7: 1=B-PER 2=I-PER 3=O ")
    l2s("train --search 7 --search_task sequence -f converted", stdin=done.stdout)
    l2s("predict -i direct -r one", TEST)
    l2s("predict -i converted -r other", stdin=l2s("convert -i direct", TEST).stdout)
    one, other = ([pair.split(":")[1] for pair in (tmp_path / name).read_text().split()] for name in ("one", "other"))
    assert one == other


def test_vw_learns_spans_from_it(l2s, vw, tmp_path):
    rows = "Ada I-PER\nKing I-PER\nAlan B-PER\nleft O\nRome I-LOC\n\n"
    (tmp_path / "a.conll").write_text(rows * 20)
    (tmp_path / "a.vw").write_text(l2s("convert a.conll --search_task sequencespan").stdout)
    vw("-d a.vw --search 5 --search_task sequencespan -p tags")
    assert (tmp_path / "tags").read_text().splitlines()[-1].split() == ["2", "3", "2", "1", "4"]


def test_what_it_cannot_use_is_refused(l2s):
    assert "no effect on convert" in l2s("convert -f m", TRAIN, fails=True).stderr
    assert "takes CoNLL" in l2s("convert", DATA / "tagging.test.vw", fails=True).stderr
