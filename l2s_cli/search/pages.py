"""Checkpoints of large tables, at a cost that follows what a step touches and not the table's size.

The tables are cut into pages. A saved version of them is a tree whose leaves are the pages. Saving copies only the
pages that changed and the nodes above them, and shares the rest with the version before (Driscoll et al., 1989).
Restoring copies nothing: a page is read from the tree when the task first reaches it.
"""

from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.primitives import array_at

_BITS = 4
_WORDS = 1 << _BITS  # The integers in a node: a page's contents, or the numbers of its children.
PAGE_BYTES = 8 * _WORDS
_ZEROS = 0  # The node of all zeros. It is both an empty page and a tree of empty pages.
_LEAST_COLLECTED = 1 << 16  # Fewer words than this are not worth searching for garbage.


class Buffer(Struct):
    memory: Vector[Byte]


@inline
def _child(node: int, page: int, level: int) -> int:
    """The word of a node that leads to a page."""
    return node * _WORDS + (page >> _BITS * level) % _WORDS


class PageTree(Struct):
    """All the saved versions. A node never changes once its version is saved."""

    words: Vector[int]
    height: int  # The levels above the pages.
    roots: Vector[int]  # For each checkpoint.
    surviving_words: int  # After the last collection of garbage.
    moved_words: Vector[int]  # Scratch: the nodes that survive, and the new number of each.
    moved_to: Vector[int]

    @kernel
    def clear(self, pages: int) -> None:
        self.words.zeros(_WORDS)
        self.roots.size = self.height = self.surviving_words = 0
        while 1 << _BITS * self.height < pages:
            self.height += 1

    @kernel
    def find(self, root: int, page: int) -> int:
        """The node that holds a page in one version."""
        node = root
        for level in range(self.height - 1, -1, -1):
            node = self.words[_child(node, page, level)]
        return node

    @kernel
    def writable(self, node: int, first_new: int) -> int:
        """A copy of a node, or the node itself if it was made for the version being saved."""
        if node >= first_new:
            return node
        for at in range(node * _WORDS, (node + 1) * _WORDS):
            self.words.push(self.words[at])
        return len(self.words) // _WORDS - 1

    @kernel
    def find_writable(self, root: int, page: int, first_new: int) -> int:
        """Like `find` from a writable root, but making each node on the way writable."""
        node = root
        for level in range(self.height - 1, -1, -1):
            link = _child(node, page, level)
            node = self.writable(self.words[link], first_new)
            self.words[link] = node
        return node

    @kernel
    def _move(self, node: int) -> int:
        if node != _ZEROS and self.moved_to[node] == 0:
            self.moved_to[node] = len(self.moved_words) // _WORDS
            for at in range(node * _WORDS, (node + 1) * _WORDS):
                self.moved_words.push(self.words[at])
        return self.moved_to[node]

    @kernel
    def collect_garbage(self) -> None:
        """If the tree has doubled, keep only the nodes that `roots` reach. They are copied level by level."""
        if len(self.words) < max(2 * self.surviving_words, _LEAST_COLLECTED):
            return
        self.moved_to.zeros(len(self.words) // _WORDS)
        self.moved_words.zeros(_WORDS)
        for number in range(len(self.roots)):
            self.roots[number] = self._move(self.roots[number])
        first = _WORDS
        for _ in range(self.height):
            stop = len(self.moved_words)
            for link in range(first, stop):
                self.moved_words[link] = self._move(self.moved_words[link])
            first = stop
        self.words.size = self.surviving_words = len(self.moved_words)
        for at in range(len(self.words)):
            self.words[at] = self.moved_words[at]


class Page(Struct):
    number: int  # Counted through all the paged tables.
    buffer: Buffer
    first_byte: int


class Pager(Struct):
    """The pages that one run has reached. Only these hold the run's values in their tables' memory."""

    tree: PageTree
    enabled: bool  # Whether this run saves or restores checkpoints. If not, no table is paged.
    pages: int  # In the run's paged tables.
    root: int  # The version that the run last saved or restored.
    loaded: Vector[Page]
    is_loaded: Vector[bool]
    pinned: int  # The first so many were reached before the loop. The task may hold their records, so they stay.

    def __init__(self) -> None:
        super().__init__(tree=PageTree(words=[0] * _WORDS))

    @inline
    def _unload(self, kept: int) -> None:
        for place in range(kept, len(self.loaded)):
            self.is_loaded[self.loaded[place].number] = False
        self.loaded.size = kept

    @inline
    def begin_run(self, enabled: bool) -> None:
        self._unload(0)
        self.enabled, self.pages, self.root = enabled, 0, _ZEROS

    @inline
    def pin(self) -> None:
        self.pinned = len(self.loaded)

    @kernel
    def add_table(self, buffer: Buffer, size: int) -> int:
        """Page a table of so many bytes, all zero. Returns the number of its first page."""
        first, count = self.pages, (size + PAGE_BYTES - 1) // PAGE_BYTES
        buffer.memory.resize(count * PAGE_BYTES)
        self.pages += count
        while len(self.is_loaded) < self.pages:
            self.is_loaded.push(False)
        return first

    @kernel
    def _read(self, page: Page) -> None:
        words, node = array_at(page.buffer.memory, page.first_byte, _WORDS, 0), self.tree.find(self.root, page.number)
        for at in range(_WORDS):
            words[at] = self.tree.words[node * _WORDS + at]

    @kernel
    def _write(self, page: Page, first_new: int) -> None:
        """Put a page in the version being saved, if it has changed."""
        tree, words = self.tree, array_at(page.buffer.memory, page.first_byte, _WORDS, 0)
        node, changed = tree.find(self.root, page.number), False
        for at in range(_WORDS):
            changed |= words[at] != tree.words[node * _WORDS + at]
        if changed:
            self.root = tree.writable(self.root, first_new)
            node = tree.find_writable(self.root, page.number, first_new)
            for at in range(_WORDS):
                tree.words[node * _WORDS + at] = words[at]

    @inline
    def load(self, buffer: Buffer, first_page: int, first_byte: int, stop_byte: int) -> None:
        """Bring in the pages that hold a range of a table's bytes."""
        for place in range(first_byte // PAGE_BYTES, (stop_byte - 1) // PAGE_BYTES + 1):
            if not self.is_loaded[first_page + place]:
                self.is_loaded[first_page + place] = True
                page = self.loaded.add()
                page.number, page.buffer, page.first_byte = first_page + place, buffer, place * PAGE_BYTES
                self._read(page)

    @kernel
    def save(self, checkpoint: int) -> None:
        tree = self.tree
        first_new = len(tree.words) // _WORDS
        for page in self.loaded:
            self._write(page, first_new)
        self._unload(self.pinned)
        tree.roots.resize(max(len(tree.roots), checkpoint + 1))
        tree.roots[checkpoint] = self.root
        tree.collect_garbage()
        self.root = tree.roots[checkpoint]

    @kernel
    def restore(self, checkpoint: int) -> None:
        self.root = self.tree.roots[checkpoint]
        for page in self.loaded:
            self._read(page)
