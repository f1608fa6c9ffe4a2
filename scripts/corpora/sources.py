"""Where each corpus comes from, who made it and on what terms. A commit or a checksum pins every file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class File:
    name: str  # within the corpus's folder, less the `.gz` that every stored file has
    url: str
    sha256: str | None = None  # of the bytes served
    encoding: str | None = None  # to transcode from, into UTF-8


@dataclass(frozen=True)
class Corpus:
    name: str
    credit: str
    licence: str
    files: list[File]


def github(repository: str, commit: str, folder: str, names: list[str]) -> list[File]:
    return [File(name, f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}{name}") for name in names]


SPLITS = ("train", "dev", "test")

SPANISH = github(
    "patverga/torch-ner-nlp-from-scratch",
    "affd8d68ed90294b70c0cb473e8f6d57c620c3b4",
    "data/conll2002/",
    ["esp.train", "esp.testa", "esp.testb"],
)

CORPORA = [
    Corpus(
        "ud_ewt",
        "Universal Dependencies English Web Treebank: Silveira, Dozat, de Marneffe, Bowman, Connor, Bauer, "
        "Manning, Schuster, Schneider and others",
        "CC BY-SA 4.0 for the annotations; the texts remain their authors'",
        github(
            "UniversalDependencies/UD_English-EWT",
            "1becf43ec7ca975a689642006f8808aa20c8a009",
            "",
            [f"en_ewt-ud-{split}.conllu" for split in SPLITS],
        ),
    ),
    Corpus(
        "20news",
        "20 Newsgroups: collected by Ken Lang, split by date by Jason Rennie; scikit-learn's copy",
        "none stated",
        [
            File(
                "20news-bydate.tar",
                "https://ndownloader.figshare.com/files/5975967",
                sha256="8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
            )
        ],
    ),
    Corpus(
        "ocr",
        "Handwritten words: collected by Rob Kassel at MIT, selected and rasterised by Ben Taskar",
        "none stated",
        [
            File(
                "letter.data",
                "https://ai.stanford.edu/~btaskar/ocr/letter.data.gz",
                sha256="4ef9522ffeaa68cad889ad8d02ad3fca411fe6a656546c236a183866157b3b34",
            )
        ],
    ),
    Corpus(
        "ud_hungarian",
        "Universal Dependencies Hungarian Szeged: Farkas, Simkó, Szántó, Varga and Vincze",
        "CC BY-NC-SA 3.0 (no commercial use)",
        github(
            "UniversalDependencies/UD_Hungarian-Szeged",
            "e570ad0ecc170956f28a8aff103ec069720ee269",
            "",
            [f"hu_szeged-ud-{split}.conllu" for split in SPLITS],
        ),
    ),
    Corpus(
        "conll2002",
        "CoNLL-2002 Spanish entities: Tjong Kim Sang's shared task; EFE news labelled by TALP (UPC) and "
        "CLiC (UB), with parts of speech by Xavier Carreras",
        "only for research in the context of the CoNLL-2002 shared task (no commercial use)",
        [File(file.name, file.url, encoding="latin-1") for file in SPANISH]
        + [File(f"latin1/{file.name}", file.url) for file in SPANISH],
    ),
    Corpus(
        "conll04",
        "Entities and relations in TREC news: Dan Roth and Wen-tau Yih; the split of Gupta et al. 2016",
        "none stated",
        github("HLR/DomiKnowS", "ea3b9b568a7a29199e8cf9b93a8f470e222df602", "conll04/data/", ["conll04.corp"])
        + github(
            "YoumiMa/TablERT-CNN",
            "ada00a8cb26333b02ac56858cdcf60ea19abf557",
            "data/datasets/conll04/",
            [f"conll04_{split}.json" for split in SPLITS],
        ),
    ),
    Corpus(
        "cweb",
        "Corrected web text: Flachs, Lacroix, Yannakoudakis, Rei and Søgaard",
        "CC BY-NC-SA 4.0 (no commercial use)",
        github(
            "SimonHFL/CWEB",
            "2b4c66b8d50e4fe5154e84ecd480e39485b2cfe6",
            "data/m2/",
            [f"CWEB-{part}.{split}.m2" for part in "GS" for split in ("dev", "test")],
        ),
    ),
]
