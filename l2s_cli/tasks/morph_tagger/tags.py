"""The tags of a treebank as a tree of questions: first UPOS, then each feature on which tags still differ, then XPOS.

A tag is a set of attributes with values. Each question is about one attribute, and its weights serve all the tags
that have a value. So a rare tag is learned from its parts, and a word costs a few questions however many tags exist.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from l2s_cli.sdk import Int32, Struct, Vector, inline, key

ROOT = 0
ABSENT = 1  # The value of an attribute that a tag lacks.
LEARNERS = ("upos", "xpos", "feature")
_UPOS, _XPOS, FEATURE = range(len(LEARNERS))  # The first two are also attributes. Each feature is a further one.


class Branch(Struct):
    """The tags that agree on all the questions so far. Their ranks run from `first_rank` to `stop_rank`."""

    value: Int32  # The answer that leads here.
    tag: Int32  # The first of them; in a leaf, the only one.
    first_rank: Int32
    stop_rank: Int32
    attribute: Int32  # Of the next question.
    learner: Int32
    first_child: Int32
    stop_child: Int32


def _attributes(upos: str, xpos: str, feats: str) -> dict[str, str]:
    """The names of the columns are in lower case, so that no feature has one."""
    features = (feature.partition("=") for feature in feats.split("|") if feature != "_")
    return {"upos": upos, "xpos": xpos} | {name: value for name, _, value in features}


class TagTree(Struct):
    """Tags are numbered from 1, as labels are, and so are each attribute's values. Further tags change no number."""

    branches: Vector[Branch]
    ranks: Vector[Int32]  # By tag: its place among the leaves.
    values: Vector[Int32]  # By tag and attribute. Tag 0 has the value 0 for all.
    names: Vector[int]  # The hash of each attribute's name.

    def __init__(self, tags: Sequence[Sequence[str]]) -> None:
        """Each tag is given as its three columns."""
        described = [_attributes(*tag) for tag in tags]
        numbers: dict[str, dict[str | None, int]] = defaultdict(lambda: {None: ABSENT}, upos={}, xpos={})
        for name, value in (pair for tag in described for pair in tag.items()):
            numbers[name].setdefault(value, len(numbers[name]) + 1)
        self._rows = [[0] * len(numbers)]
        self._rows += [[values[tag.get(name)] for name, values in numbers.items()] for tag in described]
        counts = list(map(len, numbers.values()))
        self.actions = dict(zip(LEARNERS, (counts[_UPOS], counts[_XPOS], max(counts[FEATURE:], default=1))))
        super().__init__(names=list(map(key, numbers)), values=[value for row in self._rows for value in row])
        self._grow(list(range(1, len(self._rows))))

    def _question(self, tags: list[int]) -> int | None:
        """Of the features on which the tags differ, the one that most of them have; or else XPOS, if they differ."""
        columns = dict(enumerate(zip(*(self._rows[tag] for tag in tags))))
        differing = [attribute for attribute, values in columns.items() if len(set(values)) > 1]
        having = Counter({one: len(tags) - columns[one].count(ABSENT) for one in differing if one >= FEATURE})
        return having.most_common(1)[0][0] if having else next(iter(differing), None)

    def _grow(self, tags: list[int]) -> None:
        branches, ranks, waiting = list[tuple[int, ...]](), [0] * len(self._rows), [(0, tags, 0)]
        for value, members, first_rank in waiting:  # It grows as children are found.
            attribute, first_child = self._question(members) if branches else _UPOS, len(waiting)
            groups, rank = defaultdict[int, list[int]](list), first_rank
            for tag in members:
                ranks[tag] = first_rank
                if attribute is not None:
                    groups[self._rows[tag][attribute]].append(tag)
            for answer, group in groups.items():
                waiting.append((answer, group, rank))
                rank += len(group)
            question = (0, 0) if attribute is None else (attribute, min(attribute, FEATURE))
            span = (first_rank, first_rank + len(members))
            branches.append((value, members[0], *span, *question, first_child, len(waiting)))
        self.set(branches=branches, ranks=ranks)

    @inline
    def value(self, tag: int, attribute: int) -> int:
        return self.values[tag * len(self.names) + attribute]

    @inline
    def upos(self, tag: int) -> int:
        return self.value(tag, _UPOS)

    @inline
    def holds(self, branch: Branch, tag: int) -> bool:
        return branch.first_rank <= self.ranks[tag] < branch.stop_rank

    @inline
    def child(self, branch: Branch, value: int) -> int:
        """The number of the branch that an answer leads to, or 0 if no tag has it."""
        for number in range(branch.first_child, branch.stop_child):
            if self.branches[number].value == value:
                return number
        return 0
