"""One sentence under the current weights: its lattice, its prediction, and the path that its labels stand for.

A token's features score its state. Each row of the lattice's edges is one more feature for the same scorer.

Where states share weights, those of a span's inner state score every token of its type, and the weights of the other
states hold only how they differ from it. So a word that was seen to begin a name is also known at the end of one.
"""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import MASK, key, mix, uniform
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, Features, gather
from l2s_cli.formats.labels import Labels
from l2s_cli.inference.forward_backward import Marginals
from l2s_cli.inference.lattice import FORBIDDEN, Lattice, Path
from l2s_cli.inference.viterbi import Viterbi
from l2s_cli.native import Float32, Int32, Struct, Vector, entry, inline, kernel
from l2s_cli.scorers import Inputs, Scorer
from l2s_cli.sdk.tag_set import CONTINUES, GOES_ON, UNLABELLED, TagSet, span_errors, span_loss
from l2s_cli.search.sentence import Sentence

NO_STATE = -1
_LAST_RESORT = -1e4  # The bonus for contradicting a label, where the transitions allow no path that does not.


def inner_states(tags: TagSet) -> list[int]:
    """For each state, the inner state of its type of span; NO_STATE if it has none, or is that state."""
    actions = tags.actions.array()[["code", "ending"]][1:].tolist()
    inner = {code: state for state, (code, ending) in enumerate(actions) if code & CONTINUES and ending == GOES_ON}
    found = [inner.get(code | CONTINUES, NO_STATE) for code, _ in actions]
    return [NO_STATE if other == state else other for state, other in enumerate(found)]


def edge_hash(row: int) -> int:
    return key("edge", row) & MASK


class Chain(Struct):
    """Each thread has its own. They share `scorer` and `tags`."""

    scorer: Scorer
    tags: TagSet
    pipeline: FeaturePipeline
    probabilistic: bool  # Whether its scores are reported as marginals.
    shared: Vector[Int32]  # For each state, the other whose weights also score it. Empty if none shares.
    dropout: float  # The share of the features that training leaves out, at random.
    allowed: Vector[Float32]  # The edges without weights.
    edges: Inputs  # A feature for each row of them.
    sentence: Sentence
    inputs: Inputs
    starts: Vector[int]  # Of each token's features, and their end.
    gold: Vector[int]  # Each token's code.
    spans: int  # How many gold spans there are.
    importance: float  # The mean of the tokens'.
    lattice: Lattice
    viterbi: Viterbi
    marginals: Marginals
    predicted: Vector[Int32]
    reference: Vector[Int32]

    def __init__(
        self, scorer: Scorer, tags: TagSet, pipeline: FeaturePipeline, labels: Labels, blank: Lattice, first_states: int
    ) -> None:
        """The model began with `first_states`, and its edges keep the features that they had then."""
        lattice = Lattice(blank.states)
        rows = [*range(first_states), *range(first_states + 2, blank.states + 2), first_states, first_states + 1]
        edges = Features(index=[edge_hash(row) for row in rows], value=[1] * len(rows))
        super().__init__(scorer=scorer, tags=tags, pipeline=pipeline, allowed=blank.edges.array())
        self.set(edges=Inputs(edges), sentence=Sentence(labels), inputs=Inputs(), lattice=lattice)
        self.set(viterbi=Viterbi(lattice=lattice), marginals=Marginals(lattice=lattice))

    @kernel
    def _drop_features(self, first: int, seed: int) -> None:
        """Of those from `first` on. The rest grow, so that scores keep their mean (Srivastava and others, 2014)."""
        features, kept, scale = self.inputs.features, first, 1 / (1 - self.dropout)
        for at in range(first, len(features)):
            features.index[kept], features.value[kept] = features.index[at], features.value[at] * scale
            kept += uniform(seed + at) >= self.dropout
        features.resize(kept)

    @kernel
    def _add_shared_scores(self) -> None:
        nodes = self.lattice.nodes
        for state in range(len(self.shared)):
            if self.shared[state] != NO_STATE:
                for row in range(0, len(nodes), self.lattice.width):
                    nodes[row + state] += nodes[row + self.shared[state]]

    @kernel
    def _score(self, visit: Visit) -> None:
        lattice, scorer, features, starts = self.lattice, self.scorer, self.inputs.features, self.starts
        self.inputs.learning = self.edges.learning = visit.learn
        features.resize(0)
        starts.zeros(1)
        lattice.nodes.zeros(lattice.length * lattice.width)
        for token in range(lattice.length + 1):  # Scoring lags by a token, while the next one's weights are fetched.
            if token < lattice.length:
                gather(self.pipeline, visit.block, visit.example().first + token, NO_LINE, features)
                if self.dropout and visit.learn:
                    self._drop_features(starts[token], mix(visit.serial, token))
                starts.push(len(features))
                scorer.prepare(self.inputs, starts[token], len(features), False)
            if token:
                to = (token - 1) * lattice.width
                scorer.add_scores(self.inputs, starts[token - 1], starts[token], lattice.nodes, to)
        self._add_shared_scores()
        lattice.edges.resize(len(self.allowed))
        for at in range(len(self.allowed)):
            lattice.edges[at] = self.allowed[at]
        scorer.prepare(self.edges, 0, len(self.edges.features), False)
        for row in range(len(self.edges.features)):
            scorer.add_scores(self.edges, row, row + 1, lattice.edges, row * lattice.width)

    @kernel
    def _read_labels(self, visit: Visit) -> None:
        lattice, actions = self.lattice, self.tags.actions
        self.gold.resize(lattice.length)
        self.spans = self.tags.read_gold(self.sentence, self.gold.array())
        lattice.wrong.zeros(len(lattice.nodes))
        visit.unlabelled_lines, self.importance = 0, 0.0
        for token in range(lattice.length):
            gold = self.gold[token]
            visit.unlabelled_lines += gold == UNLABELLED
            self.importance += self.sentence.tokens[token].line().weight / lattice.length
            if gold != UNLABELLED:
                for state in range(lattice.states):
                    lattice.wrong[token * lattice.width + state] = actions[state + 1].code != gold
        visit.labelled = visit.unlabelled_lines < lattice.length

    @kernel
    def loss(self, path: Path) -> float:
        """The task's: Hamming loss, or 1 − F1 of the spans."""
        if not self.tags.by_spans:
            return self.lattice.hamming(path)
        matching, all_missed, all_wrong = False, 0, 0
        for token in range(len(path)):
            matching, missed, wrong = span_errors(matching, self.tags.actions[path[token] + 1].code, self.gold[token])
            all_missed, all_wrong = all_missed + missed, all_wrong + wrong
        return span_loss(self.spans, all_missed, all_wrong)

    @kernel
    def _keep_scores(self, batch: Batch, visit: Visit) -> None:
        lattice = self.lattice
        if self.probabilistic:
            self.marginals.compute()
        for token in range(lattice.length):
            for state in range(lattice.states):
                score = batch.scores[visit.first_score + token * lattice.states + state]
                score.decision, score.action, score.taken = token, state + 1, state == self.predicted[token]
                own = lattice.nodes[token * lattice.width + state]
                score.value = self.marginals.of_state(token, state) if self.probabilistic else own

    @kernel
    def score(self, batch: Batch, visit: Visit) -> None:
        """Fill the lattice for a visit."""
        self.sentence.load(visit.block, visit.example())
        self.lattice.length = len(self.sentence)
        self._score(visit)
        for token in range(self.lattice.length):
            for state in range(len(batch.offsets)):
                self.lattice.nodes[token * self.lattice.width + state] += batch.offsets[state]

    @inline
    def label(self, path: Path, token: int) -> int:
        """The label that a path's state is written as."""
        before = path[token - 1] + 1 if token else 0
        after = path[token + 1] + 1 if token + 1 < len(path) else 0
        return self.tags.label(before, path[token] + 1, after)

    @kernel
    def predict(self, batch: Batch, visit: Visit) -> bool:
        """Answer a visit of a batch that is laid out, or leave it no outputs. True if it is to be learned from."""
        self.score(batch, visit)
        self._read_labels(visit)
        if not self.viterbi.decode(0.0, self.predicted):
            visit.labelled, visit.weight, visit.loss = False, 0.0, 0.0
            visit.stop_output, visit.stop_score = visit.first_output, visit.first_score
            return False
        for token in range(len(self.predicted)):
            batch.outputs[visit.first_output + token] = self.label(self.predicted, token)
        if batch.keeps_scores:
            self._keep_scores(batch, visit)
        visit.weight, visit.loss = 1.0, self.loss(self.predicted)
        visit.features, visit.decisions = len(self.inputs.features), len(self.predicted)
        return visit.learn and visit.labelled and self.importance > 0

    @kernel
    def find_reference(self) -> None:
        """The best path that agrees with the labels, which fills in any that are missing."""
        if not self.viterbi.decode(FORBIDDEN, self.reference):
            self.viterbi.decode(_LAST_RESORT, self.reference)


@entry
def lay_out(batch: Batch, states: int) -> None:
    """Give each visit room for its answer, so that several threads can fill one batch."""
    tokens, scores = 0, states if batch.keeps_scores else 0
    for visit in batch.visits:
        visit.first_output, visit.first_score = tokens, tokens * scores
        tokens += visit.example().stop - visit.example().first
        visit.stop_output, visit.stop_score = tokens, tokens * scores
    batch.outputs.zeros(tokens)
    batch.scores.zeros(tokens * scores)


@entry
def predict_all(chain: Chain, batch: Batch) -> None:
    for visit in batch:
        chain.predict(batch, visit)
