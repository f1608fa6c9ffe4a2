"""Where each corpus comes from, who made it and on what terms. A commit or a checksum pins every file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Documents:
    """The documents that a list names, joined in its order."""

    pattern: str  # finds their names in the list
    url: str  # with `{}` for a name
    heading: str = ""  # of their section, in a Markdown page of several lists


@dataclass(frozen=True)
class File:
    name: str  # within the corpus's folder, less the `.gz` that every stored file has
    url: str
    sha256: str | None = None  # of the bytes served
    encoding: str | None = None  # to transcode from, into UTF-8
    member: str | None = None  # to store, where `url` is a zip archive
    documents: Documents | None = None  # to store, where `url` is only the list of them


@dataclass(frozen=True)
class Corpus:
    name: str
    credit: str
    licence: str
    files: list[File]


def raw(repository: str, commit: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{path}"


def github(repository: str, commit: str, folder: str, names: list[str]) -> list[File]:
    return [File(name, raw(repository, commit, folder + name)) for name in names]


def checksummed(repository: str, folder: str, sha256s: dict[str, str], commit: str = "master") -> list[File]:
    return [File(name, raw(repository, commit, folder + name), sha256) for name, sha256 in sha256s.items()]


def word_problems(names: list[str]) -> list[File]:
    """From the archive in which Upadhyay and Chang released both corpora."""
    url = "https://download.microsoft.com/download/7/5/3/753757BD-CEEB-459C-A4D1-15BF843A5B2C/0.7.zip"
    sha256 = "de415ed5d7182c6b4000ec648fbb57b19345f2adc67a69cd95e09912534ec92f"
    return [File(name, url, sha256, member=f"0.7 - release/{name}") for name in names]


def litbank(split: str) -> File:
    """A split of fold 0."""
    names = raw("dbamman/lrec2020-coref", "a0989939aa00d490555c0e969afe4f2d5c9eacb5", "data/litbank_tenfold_splits/0")
    document = raw("dbamman/litbank", "5cd7f10e34ed110b59dc3dd170a2bbd4b69d0299", "coref/conll/{}.conll")
    return File(f"litbank-{split}.conll", f"{names}/{split}.ids", documents=Documents(r"(\w+)\.tsv", document))


def gum(split: str) -> File:
    """A split of version 11.1, less the Reddit documents, which come without their words."""
    names = raw("amir-zeldes/gum", "51578a3cf1095ed8e5650a51d02a643935f9f524", "splits.md")
    document = raw("amir-zeldes/gum", "b374fbdcddba688834434399aa30102f0399292f", "dep/{}.conllu")
    documents = Documents(r"GUM_(?!reddit)\w+", document, heading=f"## {split}")
    return File(f"gum-{split}.conllu", names, documents=documents)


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
        checksummed(
            "UniversalDependencies/UD_English-EWT",
            "",
            {
                "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
                "en_ewt-ud-dev.conllu": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
                "en_ewt-ud-test.conllu": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
            },
            commit="15d613d8447b3478787d4c278730a1e48a945efb",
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
        checksummed(
            "UniversalDependencies/UD_Hungarian-Szeged",
            "",
            {
                "hu_szeged-ud-train.conllu": "1e9d02111d6e842ad60d20cccfb43d8f758b4cc311d13e2044af2e285372847a",
                "hu_szeged-ud-dev.conllu": "8cb5b630e09d5d938ce624b06fe3abe57a631533f5aef186ba533daca6e4ab5b",
                "hu_szeged-ud-test.conllu": "9031ec98f775ceae6940580a1bb4ef8a2a9e9bee38c40eb9e8ce0f006b56fa59",
            },
            commit="8f08ba648e6f6345212a721b7cb1ad78c5924f0e",
        ),
    ),
    Corpus(
        "conll2000",
        "CoNLL-2000 chunks: Tjong Kim Sang and Buchholz, from the Penn Treebank; NLTK's copy",
        "none stated; the text is the Wall Street Journal's",
        checksummed(
            "teropa/nlp",
            "resources/corpora/conll2000/",
            {
                "train.txt": "82033cd7a72b209923a98007793e8f9de3abc1c8b79d646c50648eb949b87cea",
                "test.txt": "73b7b1e565fa75a1e22fe52ecdf41b6624d6f59dacb591d44252bf4d692b1628",
            },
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
        "litbank",
        "Coreference in public-domain fiction: David Bamman, Olivia Lewke and Anya Mansoor",
        "CC BY 4.0",
        [litbank(split) for split in SPLITS],
    ),
    Corpus(
        "gum",
        "Georgetown University Multilayer corpus: Amir Zeldes and the students whom its LICENSE.txt names",
        "CC BY 4.0 for the annotations; the texts vary by genre, and some allow no commercial use",
        [gum(split) for split in SPLITS],
    ),
    Corpus(
        "alg514",
        "Word problems from algebra.com: Kushman, Artzi, Zettlemoyer and Barzilay; templates by Upadhyay and Chang",
        "none stated",
        word_problems(["kushman.json", *(f"kushman-fold-{fold}.txt" for fold in range(5))]),
    ),
    Corpus(
        "draw1k",
        "Word problems from algebra.com: Shyam Upadhyay and Ming-Wei Chang",
        "none stated",
        word_problems(["draw.json", *(f"draw-{split}.txt" for split in SPLITS)]),
    ),
    Corpus(
        "debiaswe",
        "Lists of gendered words and professions: Bolukbasi, Chang, Zou, Saligrama and Kalai",
        "MIT",
        checksummed(
            "tolga-b/debiaswe",
            "data/",
            {
                "definitional_pairs.json": "f2387fdd4ae4d956083ee7594f1401b1ba112914d40a99bb61d481de73db9614",
                "equalize_pairs.json": "b6e7dda64461e7828f8d184a51216a87aefcfc2b726d3691aa15b7acc2a1994c",
                "gender_specific_full.json": "300068da1885e9dc8bf2235d987fd0cf5d0b08a6877a0a639ee0060a989bac1f",
                "gender_specific_seed.json": "9802a524c932d9f0b9b4ecd7ffc429a42d7f8dbe9cbe2020741f984255138958",
                "professions.json": "32cc82c7761e7cfb14e37e06dc1aa9f758bc8441f79ca7288996d3fc7c24639a",
            },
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
