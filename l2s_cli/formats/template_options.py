"""The options that choose the features of words in columns."""

from l2s_cli.formats import template_sets
from l2s_cli.options import File, Option, Saved, Section


class TemplateOptions(Section):
    title = "Columns"
    base_templates = Option(
        "words",
        "The built-in templates to start from.",
        choices=[*template_sets.SETS, template_sets.SPANS],
        saved=Saved.FIXED,
    )
    template = Option[tuple[str, ...]](
        (), "Add templates, such as suffix3@-1+shape or col2@-2,col2@2.", metavar="T,…", saved=Saved.FIXED
    )
    word_list = Option[tuple[str, ...]](
        (),
        "Mark the words and phrases that a file lists, one a line.",
        metavar="NAME=FILE",
        saved=Saved.FIXED,
        file=File.READ,
        path="[^=]*=(.+)",
    )
    word_vectors = Option[str | None](
        None, "Add features from word vectors, in word2vec or GloVe text.", file=File.READ, saved=Saved.FIXED
    )
    vector_dimensions = Option(
        64,
        "Keep this many of their principal components.",
        low=1,
        saved=Saved.FIXED,
        only=lambda options: options.word_vectors,
    )
    feature_columns = Option[str | None](
        None, "The columns that the built-in templates read beside the word, or none.", metavar="C,…", saved=Saved.FIXED
    )
