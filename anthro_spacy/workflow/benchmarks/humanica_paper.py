"""The figures of HumaniCA's Table 4 (Villata, Rapp, Di Caro and Cena), measured on all rows."""

MODELS = ("naive Bayes", "logistic regression", "SVM")
METRICS = ("precision", "recall", "macro-F1", "accuracy")
# In hundredths: each model's four metrics, in the orders above.
TABLE_4 = {
    "MultiWOZ": {
        "heuristic": ((80, 85, 81, 84), (84, 84, 84, 88), (84, 89, 86, 89)),
        "frequency": ((59, 60, 59, 65), (81, 65, 67, 81), (75, 70, 71, 80)),
        "semantic": ((68, 73, 65, 69), (80, 60, 60, 78), (76, 65, 66, 79)),
        "heuristic+frequency": ((59, 60, 59, 65), (83, 82, 83, 88), (83, 82, 83, 87)),
        "heuristic+semantic": ((77, 83, 78, 81), (83, 82, 83, 87), (83, 84, 83, 87)),
        "frequency+semantic": ((59, 61, 59, 65), (81, 69, 72, 83), (77, 74, 75, 83)),
    },
    "BBAI": {
        "heuristic": ((76, 83, 74, 81), (92, 80, 84, 94), (87, 81, 83, 93)),
        "frequency": ((59, 65, 60, 75), (88, 57, 58, 88), (86, 80, 83, 93)),
        "semantic": ((61, 70, 61, 73), (43, 50, 46, 86), (88, 55, 55, 88)),
        "heuristic+frequency": ((60, 67, 61, 76), (91, 80, 83, 93), (89, 86, 87, 94)),
        "heuristic+semantic": ((67, 83, 68, 77), (92, 80, 83, 93), (88, 85, 86, 93)),
        "frequency+semantic": ((59, 65, 60, 75), (89, 60, 61, 88), (89, 81, 82, 93)),
    },
    "LMSYS": {
        "heuristic": ((69, 67, 68, 72), (72, 70, 71, 74), (75, 75, 75, 77)),
        "frequency": ((62, 63, 61, 61), (76, 69, 70, 75), (74, 73, 73, 76)),
        "semantic": ((67, 67, 67, 70), (75, 67, 68, 74), (72, 69, 70, 74)),
        "heuristic+frequency": ((61, 62, 60, 60), (76, 73, 74, 77), (76, 75, 76, 78)),
        "heuristic+semantic": ((71, 70, 70, 74), (77, 75, 76, 79), (77, 76, 76, 79)),
        "frequency+semantic": ((61, 62, 60, 60), (77, 70, 71, 76), (76, 74, 74, 78)),
    },
}
# The best macro-F1 of each data set, with accuracy deciding a tie. All three are SVMs.
BEST_MODEL = "SVM"
BEST_FEATURES = {
    "MultiWOZ": "heuristic",
    "BBAI": "heuristic+frequency",
    "LMSYS": "heuristic+semantic",
}


def published(dataset: str, features: str, model: str) -> dict[str, float]:
    figures = TABLE_4[dataset][features][MODELS.index(model)]
    return {metric: figure / 100 for metric, figure in zip(METRICS, figures, strict=True)}
