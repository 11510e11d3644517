"""The files of a saved classifier, in this format and the earlier one."""

from collections.abc import Mapping
from typing import Any

import srsly

from ..encoder.network import FILES as NETWORK_FILES
from ..encoder.network import Network
from ..errors import AnthroError
from .verdicts import Calibration

FORMAT_VERSION = 2
FILES = ("cfg.json", *NETWORK_FILES)
FORMAT_1_PIECES = 80


def dump(network: Network, calibration: Calibration) -> dict[str, bytes]:
    cfg = {
        "format": FORMAT_VERSION,
        **calibration._asdict(),
        "reads_passages": network.attrs["reads_passages"],
        "max_pieces": network.attrs["max_pieces"],
        "int8": network.is_int8,
        "needs_sign": network.attrs["needs_sign"],
    }
    return {"cfg.json": srsly.json_dumps(cfg, indent=2).encode("utf8"), **network.dump()}


def load(name: str, network: Network, files: Mapping[str, bytes]) -> Calibration:
    if missing := [file for file in FILES if file not in files]:
        raise AnthroError(f"{name}: the saved component lacks {', '.join(missing)}.")
    cfg: Any = srsly.json_loads(files["cfg.json"])
    if cfg["format"] > FORMAT_VERSION:
        raise AnthroError(f"{name} was saved by a later en_anthro. Upgrade to load it.")
    heads = "heads."
    if cfg["format"] == 1:
        # It read one sentence, and had a head after several layers, of which we keep the last.
        encoder: Any = srsly.json_loads(files["encoder.json"])
        heads += f"{encoder['num_hidden_layers']}."
        cfg |= {"reads_passages": False, "max_pieces": FORMAT_1_PIECES, "int8": False}
        cfg |= {"mention_threshold": Calibration().mention_threshold, "needs_sign": False}
    network.attrs["needs_sign"] = cfg["needs_sign"]
    network.attrs["reads_passages"] = cfg["reads_passages"]
    network.attrs["max_pieces"] = network.attrs["configured_pieces"] or cfg["max_pieces"]
    network.load(files, cfg["int8"], heads)
    return Calibration(cfg["slope"], cfg["intercept"], tuple(cfg["band"]), cfg["mention_threshold"])
