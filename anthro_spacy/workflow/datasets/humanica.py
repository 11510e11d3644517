"""Read HumaniCA's three data sets (Villata, Rapp, Di Caro and Cena)."""

import csv
from pathlib import Path
from typing import NamedTuple

from ...errors import AnthroError
from ...turns.features import FEATURES
from .splits import split_of

TEST_PERCENT = 25
FILES = {
    "MultiWOZ": "humanica/TaskOrientedDetection/MultiWOZ_feat.csv",
    "BBAI": "humanica/QADetection/BBAI_feat.csv",
    "LMSYS": "humanica/LLMbasedDetection/LLM_feat.csv",
}


class HumanicaTurn(NamedTuple):
    """`group` decides the split and the fold: the dialogue for MultiWOZ, otherwise the turn."""

    dataset: str
    text: str
    label: int
    group: str
    split: str
    published_features: tuple[float, ...]


def read_rows(data_dir: Path) -> list[HumanicaTurn]:
    return [row for dataset in FILES for row in _read(dataset, data_dir / FILES[dataset])]


def _read(dataset: str, path: Path) -> list[HumanicaTurn]:
    if not path.is_file():
        raise AnthroError(
            f"{path} is missing. Get HumaniCA with `spacy project assets`, or set ANTHRO_DATA "
            "to the folder that holds humanica/."
        )
    rows = []
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        try:
            for record in reader:
                text = record["turn"]
                group = record["dialogue_id"] if dataset == "MultiWOZ" else text.strip()
                columns = tuple(float(record[name]) for name in FEATURES)
                label = int(float(record["Model"]))
                rows.append(
                    HumanicaTurn(
                        dataset, text, label, group, split_of(group, TEST_PERCENT), columns
                    )
                )
        except KeyError as error:
            raise AnthroError(f"{path}: the column {error} is missing.") from None
        except (AttributeError, TypeError, ValueError, csv.Error) as error:
            raise AnthroError(f"{path}, line {reader.line_num}: {error}.") from None
    return rows
