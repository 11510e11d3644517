"""The forms under which a word may be listed, also when the tagger got it wrong."""

from .links import DOES, IS, UNDERGOES
from .tree import Word

_PLURAL_ENDINGS = (("ies", "y"), ("s", ""))
_VERB_ENDINGS = (*_PLURAL_ENDINGS, ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
_ADVERB_ENDINGS = (("ily", "y"), ("ically", "ic"), ("ly", ""), ("ly", "le"))


def base_forms(word: Word, relation: str) -> list[str]:
    """The word as written, its lemma, and its stems as the part of speech that the place needs."""
    forms = [word.text]
    endings: tuple[tuple[str, str], ...]
    if relation in (DOES, UNDERGOES):
        forms.append(word.lemma)
        endings = _VERB_ENDINGS
    elif relation == IS:
        forms += [word.lemma] if word.is_adjective else []
        # 'Sadly, it fails' gives the writer's view.
        endings = _ADVERB_ENDINGS if word.next.text != "," else ()
    else:
        forms += [word.lemma] if word.is_noun else []
        endings = _PLURAL_ENDINGS
    forms += [word.text[: -len(end)] + stem for end, stem in endings if word.text.endswith(end)]
    return list(dict.fromkeys(forms))


def hyphenated(word: Word, mention: Word) -> list[Word]:
    """The parts of the hyphenated word that holds `word`, after the mention if that is one."""
    parts = [word]
    while parts[0].previous.is_hyphen and parts[0].previous.previous is not mention:
        if parts[0].previous.previous.text in ("a", "an"):  # 'LLM-as-a-judge'
            break
        parts.insert(0, parts[0].previous.previous)
    while parts[-1].next.is_hyphen and parts[-1].next.next is not mention:
        parts.append(parts[-1].next.next)
    return parts
