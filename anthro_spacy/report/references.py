"""The works that a methods paragraph cites."""

from collections.abc import Iterable
from typing import NamedTuple

from ..tables.report_files import MAKER


class Reference(NamedTuple):
    """Authors are "Family, Given", joined by " and ". `details` are BibTeX's fields."""

    key: str
    kind: str
    authors: str
    year: str
    title: str
    details: dict[str, str]

    def __str__(self) -> str:
        *first, last = (" ".join(name.split(", ")[::-1]) for name in self.authors.split(" and "))
        authors = f"{', '.join(first)} and {last}" if first else last.strip("{}")
        details = (_IN_WORDS.get(name, "{}").format(value) for name, value in self.details.items())
        authors = authors.replace(" and others", " et al.")
        rest = ", ".join(details).replace("--", "–")
        return f"{authors} ({self.year or 'n.d.'}). {self.title}. {rest}."

    def bibtex(self) -> str:
        fields = {"author": self.authors, "title": f"{{{self.title}}}", "year": self.year}
        lines = [
            f"  {name} = {{{value if name == 'url' else value.translate(_ESCAPED)}}},\n"
            for name, value in (fields | self.details).items()
            if value
        ]
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}\n"


_ESCAPED = str.maketrans({"_": r"\_"})
_IN_WORDS = {"booktitle": "In {}", "pages": "pp. {}"}
_WORKS = [
    Reference(
        "angelopoulos2023",
        "misc",
        "Angelopoulos, A. N. and others",
        "2023",
        "Prediction-powered inference",
        {"howpublished": "arXiv:2301.09633", "url": "https://arxiv.org/abs/2301.09633"},
    ),
    Reference(
        "angelopoulos2023efficient",
        "misc",
        "Angelopoulos, A. N. and Duchi, J. C. and Zrnic, T.",
        "2023",
        "PPI++: Efficient prediction-powered inference",
        {"howpublished": "arXiv:2311.01453", "url": "https://arxiv.org/abs/2311.01453"},
    ),
    Reference(
        "cheng2024",
        "inproceedings",
        "Cheng, Myra and Gligoric, Kristina and Piccardi, Tiziano and Jurafsky, Dan",
        "2024",
        "AnthroScore: A computational linguistic measure of anthropomorphism",
        {
            "booktitle": "Proceedings of the 18th Conference of the European Chapter of the "
            "Association for Computational Linguistics (Volume 1: Long Papers)",
            "pages": "807--825",
            "address": "St. Julian's, Malta",
            "publisher": "Association for Computational Linguistics",
        },
    ),
    Reference(
        "collardanuy2020",
        "inproceedings",
        "Coll Ardanuy, Mariona and Nanni, Federico and Beelen, Kaspar and Hosseini, Kasra and "
        "Ahnert, Ruth and Lawrence, Jon and McDonough, Katherine and Tolfo, Giorgia and "
        "Wilson, Daniel CS and McGillivray, Barbara",
        "2020",
        "Living machines: A study of atypical animacy",
        {
            "booktitle": "Proceedings of the 28th International Conference on Computational "
            "Linguistics",
            "pages": "4534--4545",
            "address": "Barcelona, Spain (Online)",
            "publisher": "International Committee on Computational Linguistics",
        },
    ),
    Reference(
        "lonke2025",
        "misc",
        "Lonke, Dorielle and Bloem, Jelke and Sommerauer, Pia",
        "2025",
        "AnthroSet: a Challenge Dataset for Anthropomorphic Language Detection",
        {"url": "https://github.com/doriellel/anthroset"},
    ),
    Reference(
        "seabold2010",
        "inproceedings",
        "Seabold, Skipper and Perktold, Josef",
        "2010",
        "statsmodels: Econometric and statistical modeling with Python",
        {"booktitle": "Proceedings of the 9th Python in Science Conference"},
    ),
    Reference(
        "villata",
        "misc",
        "Villata, Sabrina and Rapp, Amon and Di Caro, Luigi and Cena, Federica",
        "",
        "HumaniCA: A Benchmark Resource for the Detection of Users' Ascription of Humanness to "
        "Conversational Agents",
        {
            "howpublished": "University of Torino",
            "url": "https://github.com/SabVill/DetectionUsersHumanizationCA",
        },
    ),
]


def cited_in(paragraph: str, version: str) -> list[Reference]:
    """The software, and each work whose first author the paragraph names."""
    title = "en_anthro: a spaCy pipeline that measures how human an AI is made to sound"
    note = {"note": f"Software, version {version}"}
    software = Reference("en_anthro", "misc", "{The en_anthro project}", "2026", title, note)
    return [software, *(work for work in _WORKS if work.authors.split(",")[0] in paragraph)]


def bibliography(references: Iterable[Reference]) -> str:
    return "\n".join([f"% {MAKER}\n", *(reference.bibtex() for reference in references)])
