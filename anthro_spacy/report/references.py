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
        rest = ", ".join(details).replace("--", "–")
        return f"{authors} ({self.year or 'n.d.'}). {self.title}. {rest}."

    def bibtex(self) -> str:
        fields = {"author": self.authors, "title": f"{{{self.title}}}", "year": self.year}
        lines = [
            f"  {name} = {{{value if name in ('doi', 'url') else value.translate(_ESCAPED)}}},\n"
            for name, value in (fields | self.details).items()
            if value
        ]
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}\n"


_ESCAPED = str.maketrans({"_": r"\_"})
_IN_WORDS = {
    "booktitle": "In {}",
    "volume": "vol. {}",
    "number": "no. {}",
    "pages": "pp. {}",
    "doi": "doi:{}",
}
_WORKS = [
    Reference(
        "angelopoulos2023",
        "article",
        "Angelopoulos, Anastasios N. and Bates, Stephen and Fannjiang, Clara and "
        "Jordan, Michael I. and Zrnic, Tijana",
        "2023",
        "Prediction-powered inference",
        {
            "journal": "Science",
            "volume": "382",
            "number": "6671",
            "pages": "669--674",
            "doi": "10.1126/science.adi6000",
        },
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
            "publisher": "International Committee on Computational Linguistics",
        },
    ),
    Reference(
        "lonke2025",
        "inproceedings",
        "Lonke, Dorielle and Bloem, Jelke and Sommerauer, Pia",
        "2025",
        "AnthroSet: a Challenge Dataset for Anthropomorphic Language Detection",
        {
            "booktitle": "Proceedings of Interdisciplinary Workshop on Observations of "
            "Misunderstood, Misguided and Malicious Use of Language Models",
            "url": "https://github.com/doriellel/anthroset",
        },
    ),
    Reference(
        "seabold2010",
        "inproceedings",
        "Seabold, Skipper and Perktold, Josef",
        "2010",
        "statsmodels: Econometric and statistical modeling with Python",
        {"booktitle": "Proceedings of the 9th Python in Science Conference", "pages": "92--96"},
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
