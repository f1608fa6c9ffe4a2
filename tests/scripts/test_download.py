import gzip
import hashlib
import io
import re
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from zipfile import ZipFile

import click
import pytest

from scripts.corpora.download import download
from scripts.corpora.sources import CORPORA, Corpus, Documents, File, gum, litbank

PAGES = {
    "/plain": b"one two\n",
    "/packed": gzip.compress(b"three\n"),
    "/latin": "año\n".encode("latin-1"),
    "/cut": b"half",
    "/ids": b"2_b.tsv\n1_a.tsv\n",
    "/splits": b"## test2\n\n  * GUM_a\n\n## test\n\n  * GUM_b\n  * GUM_reddit_c\n\n## train\n\n  * GUM_a\n",
    **{f"/{name}": f"{name}\n".encode() for name in ("1_a", "2_b", "GUM_a", "GUM_b")},
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in PAGES:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(PAGES[self.path]) * (2 if self.path == "/cut" else 1))
        self.end_headers()
        self.wfile.write(PAGES[self.path])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def corpus(*files):
    return [Corpus("toy", "Credit line", "CC0", list(files))]


def stored(folder):
    return {
        str(path.relative_to(folder)): gzip.decompress(path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_files_are_stored_gzipped_once_and_credited(server, tmp_path, capsys):
    files = corpus(
        File("a.txt", f"{server.url}/plain"),
        File("b.tar", f"{server.url}/packed", sha256=hashlib.sha256(PAGES["/packed"]).hexdigest()),
        File("deep/c", f"{server.url}/latin", encoding="latin-1"),
    )
    download(files, tmp_path)
    assert stored(tmp_path) == {
        "toy/a.txt.gz": b"one two\n",
        "toy/b.tar.gz": b"three\n",
        "toy/deep/c.gz": "año\n".encode(),
    }
    assert "Credit line\n  Licence: CC0" in capsys.readouterr().out
    download(files, tmp_path)
    assert server.requests == ["/plain", "/packed", "/latin"]


@pytest.mark.parametrize(
    ("page", "sha256", "cause"),
    [("/absent", None, "404"), ("/cut", None, "IncompleteRead"), ("/plain", "0" * 64, "SHA-256")],
)
def test_a_failure_leaves_no_file_and_spares_the_rest(server, tmp_path, capsys, page, sha256, cause):
    files = corpus(File("bad", server.url + page, sha256), File("good", f"{server.url}/plain"))
    with pytest.raises(click.ClickException, match="1 of the files failed"):
        download(files, tmp_path)
    assert stored(tmp_path) == {"toy/good.gz": b"one two\n"}
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "page", "text"),
    [
        (litbank("dev"), "/ids", b"2_b\n1_a\n"),
        (gum("test"), "/splits", b"GUM_b\n"),
        (gum("train"), "/splits", b"GUM_a\n"),
    ],
)
def test_the_documents_of_a_split_are_joined_as_listed(server, tmp_path, file, page, text):
    documents = replace(file.documents, url=server.url + "/{}")
    download(corpus(File("split", server.url + page, documents=documents)), tmp_path)
    assert stored(tmp_path) == {"toy/split.gz": text}


@pytest.mark.parametrize(("heading", "cause"), [("## test", "404"), ("## dev", "lists no documents")])
def test_a_split_is_whole_or_absent(server, tmp_path, capsys, heading, cause):
    documents = Documents(r"GUM_\w+", server.url + "/{}", heading)
    with pytest.raises(click.ClickException):
        download(corpus(File("split", f"{server.url}/splits", documents=documents)), tmp_path)
    assert stored(tmp_path) == {}
    assert cause in capsys.readouterr().err


def test_a_file_is_taken_from_its_archive(server, tmp_path, monkeypatch):
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        archive.writestr("a folder/a", "one")
        archive.writestr("a folder/b", "two")
    monkeypatch.setitem(PAGES, "/zip", zipped.getvalue())
    sha256 = hashlib.sha256(PAGES["/zip"]).hexdigest()
    with pytest.raises(click.ClickException, match="1 of the files failed"):
        download(
            corpus(*(File(name, f"{server.url}/zip", sha256, member=f"a folder/{name}") for name in "cb")), tmp_path
        )
    assert stored(tmp_path) == {"toy/b.gz": b"two"}


def test_every_source_is_pinned():
    for file in (file for corpus in CORPORA for file in corpus.files):
        assert file.url.startswith("https://")
        assert file.sha256 or re.search("/[0-9a-f]{40}/", file.url)
        assert not file.documents or re.match("https://.*/[0-9a-f]{40}/", file.documents.url)
