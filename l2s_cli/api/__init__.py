"""The Python API: the command's own models, passes and readers behind scikit-learn's conventions."""
