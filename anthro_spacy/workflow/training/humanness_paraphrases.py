"""Train the model that finds attributions for which the grammar has no pattern."""

from pathlib import Path

import numpy
import spacy
import srsly
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from ... import turns
from ...turns.attribution import match_grammar, spoken_sentences
from ...turns.paraphrases import BIAS, CLASSES, MEANING, WEIGHTS_FILE, is_addressed, terms_of
from ...turns.turn import Turn, built_list
from ..datasets.humanica import read_rows
from ..datasets.splits import OPEN, data_dir
from ..datasets.turns import written_turns
from ..steps import run_step
from .turn_embeddings import embed

MEANING_SCALE = 0.5
INVERSE_PENALTY = 40


def examples() -> list[tuple[dict[str, float], int]]:
    """Our own turns, and HumaniCA's as plain ones wherever the grammar finds nothing in them."""
    tokenizer = spacy.blank("en")
    own = [(turn.text, turn.attribution, True) for turn in written_turns() if turn.split == OPEN]
    real = [(row.text, None, False) for row in read_rows(data_dir()) if row.split == OPEN]
    return [
        (terms_of(sentence.words), CLASSES.index(kind))
        for text, kind, is_labelled in [*own, *dict.fromkeys(real)]
        for sentence in spoken_sentences(Turn(tokenizer(text)))
        if is_addressed(sentence.words) and (is_labelled or not match_grammar(sentence))
    ]


def main(output: Path = Path(turns.__file__).parent / WEIGHTS_FILE) -> None:
    sentences, labels = zip(*examples(), strict=True)
    seen = {term for sentence in sentences for term in sentence}
    grams = sorted(term for term in seen - {BIAS} if not term.startswith(MEANING))
    unseen = {MEANING + word for word in built_list("common_words")}
    meanings = sorted(seen.union(unseen).difference(grams, [BIAS]))
    vectors = embed([term.removeprefix(MEANING) for term in meanings]).astype("float64")
    vectors = MEANING_SCALE * normalize(vectors - vectors.mean(axis=0))

    def table(terms: list[str]) -> csr_matrix:
        return DictVectorizer().fit([dict.fromkeys(terms, 1)]).transform(sentences)

    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000, tol=1e-6)
    model.fit(hstack([table(grams), csr_matrix(table(meanings) @ vectors)]), labels)
    of_grams, of_vectors = numpy.split(model.coef_.T, [len(grams)])
    weights = numpy.vstack([model.intercept_, of_grams, vectors @ of_vectors]).astype("float16")
    srsly.write_msgpack(output, {"terms": [BIAS, *grams, *meanings], "weights": weights})


if __name__ == "__main__":
    run_step(main)
