import gzip
import hashlib
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import click
import pytest

from scripts.corpora.download import download
from scripts.corpora.sources import CORPORA, Corpus, File

PAGES = {
    "/plain": b"one two\n",
    "/packed": gzip.compress(b"three\n"),
    "/latin": "año\n".encode("latin-1"),
    "/cut": b"half",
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


def test_every_source_is_pinned():
    for file in (file for corpus in CORPORA for file in corpus.files):
        assert file.url.startswith("https://")
        assert file.sha256 or re.search("/[0-9a-f]{40}/", file.url)
