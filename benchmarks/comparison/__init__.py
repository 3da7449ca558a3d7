"""The motion paper's comparison of classifiers, on continuous recordings."""
