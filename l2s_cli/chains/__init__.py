"""Chain models, which score a whole sequence of labels: the structured perceptron, the CRF and the SVM."""
