"""From options and data to a trained model: choosing the learner, passes, holdout, and the model file."""
