"""Score a sample text and a few chat turns."""

import spacy

TEXT = (
    "ChatGPT understands your worries, while the language model outputs a ranking. "
    "We built an AI tutor and persuaded the chatbot to admit its mistakes. "
    "The immune system is no AI, and large language models do not believe anything."
)
TURNS = (
    "Thank you so much! Could you find me a hotel, please?",
    "Do you ever get lonely?",
    "Weather in Oslo tomorrow",
)


def main() -> None:
    nlp = spacy.load("en_anthro", disable=["mlm_animacy_scorer"])
    print(TEXT, end="\n\n")
    for mention in nlp(TEXT)._.anthro_score:
        cues = ", ".join(f"{cue['text']} ({cue['category']})" for cue in mention["cues"])
        negated = ", negated" if mention["negated"] else ""
        print(f"{mention['score']:.2f} {mention['label']:20}{mention['text']:23}{cues}{negated}")
    print()
    for doc in nlp.pipe(TURNS):
        turn = doc._.humanness
        signals = ", ".join(dict.fromkeys(signal["name"] for signal in turn["signals"]))
        print(f"{turn['score']:.2f} {turn['label']:20}{doc.text}  [{signals}]")


if __name__ == "__main__":
    main()
