"""One sentence under the current weights: its lattice, its prediction, and the path that its labels stand for.

A token's features score its state. Each row of the lattice's edges is one more feature in the same table.
"""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import MASK, key
from l2s_cli.features.vectors import NO_LINE, Features, Recipe, gather
from l2s_cli.formats.labels import Labels
from l2s_cli.inference.forward_backward import Marginals
from l2s_cli.inference.lattice import FORBIDDEN, Lattice, Path
from l2s_cli.inference.viterbi import Viterbi
from l2s_cli.native import Float32, Int32, Struct, Vector, entry, kernel
from l2s_cli.scorers.linear.weights import Weights, add_scores
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.sequencespan.costs import UNLABELLED, kind_of, span_errors, span_loss
from l2s_cli.tasks.sequencespan.decoder import Rules, read_gold

_LAST_RESORT = -1e4  # The bonus for contradicting a label, where the rules allow no path that does not.


class Chain(Struct):
    """Each thread has its own. They share `weights` and `rules`."""

    weights: Weights
    rules: Rules
    recipe: Recipe
    probabilistic: bool  # Whether its scores are reported as marginals.
    allowed: Vector[Float32]  # The edges without weights.
    edge_features: Features
    sentence: Sentence
    features: Features
    starts: Vector[int]  # Of each token's features, and their end.
    gold: Vector[int]  # Each token's code.
    spans: Vector[int]  # One number: how many gold spans there are.
    importance: float  # The mean of the tokens'.
    lattice: Lattice
    viterbi: Viterbi
    marginals: Marginals
    predicted: Vector[Int32]
    reference: Vector[Int32]

    def __init__(self, weights: Weights, rules: Rules, recipe: Recipe, labels: Labels, blank: Lattice) -> None:
        lattice, rows = Lattice(blank.states), range(blank.states + 2)
        edges = Features(index=[key("edge", row) & MASK for row in rows], value=[1] * len(rows), at=[0] * len(rows))
        super().__init__(weights=weights, rules=rules, recipe=recipe, allowed=blank.edges.array(), edge_features=edges)
        self.set(sentence=Sentence(labels), features=Features(), lattice=lattice)
        self.set(viterbi=Viterbi(lattice=lattice), marginals=Marginals(lattice=lattice))

    @kernel
    def _score(self, visit: Visit) -> None:
        lattice, weights, features, starts = self.lattice, self.weights, self.features, self.starts
        features.resize(0)
        starts.zeros(1)
        lattice.nodes.zeros(lattice.length * lattice.width)
        for token in range(lattice.length + 1):  # Scoring lags by a token, while the next one's rows are fetched.
            if token < lattice.length:
                gather(self.recipe, visit.block, visit.lines().first + token, NO_LINE, features)
                starts.push(len(features))
                weights.locate(features, starts[token], len(features), False)
            if token:
                to = (token - 1) * lattice.width
                add_scores(weights, features, starts[token - 1], starts[token], lattice.nodes, to)
        lattice.edges.resize(len(self.allowed))
        for at in range(len(self.allowed)):
            lattice.edges[at] = self.allowed[at]
        weights.locate(self.edge_features, 0, len(self.edge_features), False)
        for row in range(len(self.edge_features)):
            add_scores(weights, self.edge_features, row, row + 1, lattice.edges, row * lattice.width)

    @kernel
    def _read_labels(self, visit: Visit) -> None:
        lattice, moves = self.lattice, self.rules.moves
        self.gold.resize(lattice.length)
        self.spans.zeros(1)
        read_gold(self.sentence, self.rules, self.gold.array(), self.spans.array())
        lattice.wrong.zeros(len(lattice.nodes))
        visit.unlabelled_lines, self.importance = 0, 0.0
        for token in range(lattice.length):
            gold = self.gold[token]
            visit.unlabelled_lines += gold == UNLABELLED
            self.importance += self.sentence.tokens[token].line().weight / lattice.length
            for state in range(0 if gold == UNLABELLED else lattice.states):
                lattice.wrong[token * lattice.width + state] = moves[state + 1].code != gold
        visit.labelled = visit.unlabelled_lines < lattice.length

    @kernel
    def loss(self, path: Path) -> float:
        """The task's: Hamming loss, or 1 − F1 of the spans."""
        if not self.rules.by_spans:
            return self.lattice.hamming(path)
        matching, all_missed, all_wrong = False, 0, 0
        for token in range(len(path)):
            matching, missed, wrong = span_errors(matching, self.rules.moves[path[token] + 1].code, self.gold[token])
            all_missed, all_wrong = all_missed + missed, all_wrong + wrong
        return span_loss(self.spans[0], all_missed, all_wrong)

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
    def predict(self, batch: Batch, visit: Visit) -> bool:
        """Answer a visit of a batch that is laid out, or leave it no outputs. True if it is to be learned from."""
        self.sentence.load(visit.block, visit.lines())
        self.lattice.length = len(self.sentence)
        self.weights.reads_average = self.weights.planes > 1 and not visit.learn
        self._score(visit)
        for token in range(self.lattice.length if len(batch.offsets) else 0):
            for state in range(len(batch.offsets)):
                self.lattice.nodes[token * self.lattice.width + state] += batch.offsets[state]
        self._read_labels(visit)
        if not self.viterbi.decode(0.0, self.predicted):
            visit.labelled, visit.weight, visit.loss = False, 0.0, 0.0
            visit.stop_output, visit.stop_score = visit.first_output, visit.first_score
            return False
        previous = self.rules.moves[0]
        for token in range(len(self.predicted)):
            move = self.rules.moves[self.predicted[token] + 1]
            touches = kind_of(move.code) == kind_of(previous.code)
            batch.outputs[visit.first_output + token], previous = move.touching if touches else move.alone, move
        if batch.keeps_scores:
            self._keep_scores(batch, visit)
        visit.weight, visit.loss = 1.0, self.loss(self.predicted)
        visit.features, visit.decisions = len(self.features), len(self.predicted)
        return visit.learn and visit.labelled and self.importance > 0

    @kernel
    def find_reference(self) -> None:
        """The best path that agrees with the labels, which fills in any that are missing."""
        if not self.viterbi.decode(FORBIDDEN, self.reference):
            self.viterbi.decode(_LAST_RESORT, self.reference)


@entry
def lay_out(batch: Batch, states: int) -> None:
    """Give each visit room for its answer, so that several threads can fill one batch."""
    tokens, scores = 0, states * batch.keeps_scores
    for visit in batch.visits:
        visit.first_output, visit.first_score = tokens, tokens * scores
        tokens += visit.lines().stop - visit.lines().first
        visit.stop_output, visit.stop_score = tokens, tokens * scores
    batch.outputs.zeros(tokens)
    batch.scores.zeros(tokens * scores)


@entry
def predict_all(chain: Chain, batch: Batch) -> None:
    for visit in batch:
        chain.predict(batch, visit)
