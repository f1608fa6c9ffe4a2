"""The learned policy: it turns a question into a cost-sensitive problem, and estimates it."""

import math

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.hashing import CROSS, MASK, mix
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, Features, gather
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.reductions.cost_sensitive import CostSensitive
from l2s_cli.reductions.problems import Problem, Problems
from l2s_cli.search.own_namespaces import gather_with_own
from l2s_cli.search.pools import Pools
from l2s_cli.search.question import NO_TOKEN, Question
from l2s_cli.search.sentence import Sentence

CURRENT = 0  # The member being trained. Those from 1 on are the earlier policies of a SEARN mixture.
_HISTORY_SEED = 0x2545F491


def after_action(action: int) -> int:
    """The hash that `_add_history` gives the previous action alone, in a decision among classes."""
    return mix(mix(mix(_HISTORY_SEED, 0), 0), action) & MASK


class Slot(Struct):
    classifier: CostSensitive


class TokenMemo(Struct):
    """A token's own features are gathered, and scored, once for all the questions about it."""

    epoch: int
    first: int
    stop: int
    slot: int  # Whose scores are kept.


class Policy(Struct):
    slots: Vector[Slot]  # A classifier for each of the task's `learners`, for each member in turn.
    learners: int
    pipeline: FeaturePipeline
    bias_ngram: int
    quad_ngram: int
    history_value: float
    sentence: Sentence
    problems: Problems
    pools: Pools
    epoch: int  # Memos of another epoch are stale.
    memos: Vector[TokenMemo]
    memo_scores: Vector[Float32]
    widest: int
    features_used: int

    @inline
    def classifier(self, learner: int) -> CostSensitive:
        """The one being trained for a learner of the task."""
        return self.slots[learner].classifier

    @inline
    def set_learning(self, learning: bool) -> None:
        """Say whether the estimates that follow will be learned from."""
        self.problems.inputs.learning = learning

    @kernel
    def step(self, shortfall: float) -> None:
        """Take one step with all the classifiers together, against what they have accumulated."""
        reach = 0.0
        for learner in range(self.learners):
            reach += self.classifier(learner).scorer.measure()
        for learner in range(self.learners):
            self.classifier(learner).step(shortfall, reach)

    @kernel
    def end_example(self, importance: float) -> None:
        for learner in range(self.learners):
            self.classifier(learner).scorer.end_example(importance)

    @inline
    def actions(self, learner: int) -> int:
        if not 0 <= learner < self.learners:
            raise ValueError("the task has no learner of this number; declare it with `actions`")
        return self.classifier(learner).scorer.classes

    @inline
    def forget(self) -> None:
        """Drop all problems, and the memos that point into them."""
        self.problems.clear()
        self.epoch += 1

    @kernel
    def begin_example(self) -> None:
        self.forget()
        self.memos.zeros(len(self.sentence))
        self.memo_scores.resize(len(self.sentence) * self.widest)
        self.features_used = 0

    @inline
    def line_of(self, token: int) -> int:
        return NO_LINE if token == NO_TOKEN else self.sentence.tokens[token].line_index


@kernel
def _start_from_token(policy: Policy, token: int, slot: int, problem: Problem) -> None:
    """Make the token's features the problem's fixed ones, and put their scores in `sums`."""
    problems, memo, scorer = policy.problems, policy.memos[token], policy.slots[slot].classifier.scorer
    if memo.epoch != policy.epoch:
        memo.epoch, memo.first, memo.slot = policy.epoch, len(problems.features), -1
        gather(policy.pipeline, policy.sentence.strings.block, policy.line_of(token), NO_LINE, problems.features)
        memo.stop = len(problems.features)
    problem.first_fixed, problem.stop_fixed = memo.first, memo.stop
    kept = token * policy.widest
    if memo.slot == slot:
        for lane in range(scorer.width):
            problems.sums[lane] = policy.memo_scores[kept + lane]
    else:
        problems.score(scorer, memo.first, memo.stop, False)
        memo.slot = slot
        for lane in range(scorer.width):
            policy.memo_scores[kept + lane] = problems.sums[lane]


@kernel
def _cross_history(features: Features, gram: int, value: float, first: int, stop: int) -> None:
    for i in range(first, stop):
        features.add(CROSS * features.index[i] ^ gram, value * features.value[i])


@kernel
def _add_history(policy: Policy, question: Question, problem: Problem, first: int, salt: int) -> None:
    """Features for each run of consecutive history actions: alone, and crossed with the other features.

    The others are the problem's fixed features and those gathered from `first` on.
    """
    features, history, stop = policy.problems.features, question.history, len(policy.problems.features)
    if not policy.history_value:
        return
    for start in range(len(history)):
        gram = mix(mix(_HISTORY_SEED, salt), start)
        for length in range(1, min(max(policy.bias_ngram, policy.quad_ngram), len(history) - start) + 1):
            gram = mix(gram, history[start + length - 1])
            if length <= policy.bias_ngram:
                features.add(gram, policy.history_value)
            if length <= policy.quad_ngram:
                _cross_history(features, gram >> 16, policy.history_value, problem.first_fixed, problem.stop_fixed)
                _cross_history(features, gram >> 16, policy.history_value, first, stop)


@kernel
def _list_actions(policy: Policy, question: Question, problem: Problem, actions: int) -> None:
    problems, own = policy.problems, question.features
    problem.first_common = len(problems.features)
    if len(question.namespaces):
        block, line = policy.sentence.strings.block, policy.line_of(question.token)
        gather_with_own(policy.pipeline, question, block, line, NO_LINE, 0, len(own), problems.features)
    else:
        problems.features.extend(own.index, own.value, 0, len(own))
    _add_history(policy, question, problem, problem.first_common, 0)
    problem.stop_common = len(problems.features)
    for action in question.allowed:
        if not 1 <= action <= actions:
            raise ValueError("an allowed action is not between 1 and the learner's number of actions")
        problems.add_choice(action, action - 1, UNKNOWN_COST)
    if not len(question.allowed):
        problems.add_classes(actions)


@kernel
def _list_candidates(policy: Policy, question: Question, problem: Problem) -> None:
    problems, own, candidates = policy.problems, question.features, question.candidates
    problem.has_candidates, problem.first_common = True, len(problems.features)
    if not len(question.namespaces):
        problems.features.extend(own.index, own.value, 0, candidates[0].first)
    problem.stop_common = len(problems.features)
    for place in range(len(candidates)):
        candidate = candidates[place]
        choice = problems.add_choice(candidate.action, 0, UNKNOWN_COST)
        choice.first = len(problems.features)
        block, out = policy.sentence.strings.block, problems.features
        line, shared = policy.line_of(candidate.token), policy.line_of(question.token)
        stop = candidates[place + 1].first if place + 1 < len(candidates) else len(own)
        if len(question.namespaces):
            gather_with_own(policy.pipeline, question, block, line, shared, candidate.first, stop, out)
        else:
            if line != NO_LINE or shared != NO_LINE:
                gather(policy.pipeline, block, line, shared, out)
            out.extend(own.index, own.value, candidate.first, stop)
        _add_history(policy, question, problem, choice.first, candidate.action)
        choice.stop = len(problems.features)


@kernel
def _set_costs(problems: Problems, question: Question, problem: Problem) -> None:
    """The task's costs and offsets. Without costs, a reference costs 0 and any other action 1."""
    first, count = problem.first_choice, problem.stop_choice - problem.first_choice
    if len(question.costs) not in (0, count) or len(question.offsets) not in (0, count):
        raise ValueError("costs and offsets need one number for each allowed action or candidate")
    for place in range(len(question.offsets)):
        if math.isnan(question.offsets[place]):
            raise ValueError("an offset is not a number")
        problems.choices[first + place].offset = -question.offsets[place]
    for place in range(len(question.costs)):
        if not abs(question.costs[place]) < UNKNOWN_COST / 2:
            raise ValueError("a cost is not a finite number")
        problems.choices[first + place].cost = question.costs[place]
    if len(question.references) and not len(question.costs):
        found = False
        for at in range(first, first + count):
            problems.choices[at].cost = 1.0
        for reference in question.references:
            for at in range(first, first + count):
                if problems.choices[at].action == reference:
                    problems.choices[at].cost, found = 0.0, True
        if not found:
            raise ValueError("the reference is not one of the allowed actions")


@kernel
def pose(policy: Policy, question: Question, member: int, problem: Problem) -> None:
    """Fill in a zeroed problem, estimated by one member of the policy."""
    actions = policy.actions(question.learner)
    problems, slot = policy.problems, member * policy.learners + question.learner
    scorer = policy.slots[slot].classifier.scorer
    problems.sums.zeros(scorer.width)
    problem.first_choice, problem.importance = len(problems.choices), 1.0
    if len(question.candidates):
        _list_candidates(policy, question, problem)
    else:
        if question.token != NO_TOKEN and not len(question.namespaces):
            _start_from_token(policy, question.token, slot, problem)
        _list_actions(policy, question, problem, actions)
    if question.token != NO_TOKEN:
        problem.importance = policy.sentence.tokens[question.token].line().weight
    problem.stop_choice = len(problems.choices)
    _set_costs(problems, question, problem)
    problems.estimate_rest(scorer, problem, False)
    if len(question.groups):
        policy.pools.merge(problems, problem, question.groups)
    policy.features_used += problem.stop_fixed - problem.first_fixed + len(problems.features) - problem.first_common
