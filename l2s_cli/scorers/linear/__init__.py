"""The linear learner: a table of weights, loss functions, and the rules that update the one from the other."""
