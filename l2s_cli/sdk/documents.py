"""Reading whole documents as examples, from CoNLL-U or from the CoNLL-2012 layout."""

from l2s_cli.formats.columns import Columns
from l2s_cli.formats.documents import Document, Documents

__all__ = ["Columns", "Document", "Documents"]
