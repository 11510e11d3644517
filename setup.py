import json
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
META = json.loads((ROOT / "anthro_spacy/en_anthro/meta.json").read_text(encoding="utf8"))
COMPONENTS = sorted(path.stem for path in (ROOT / "anthro_spacy/components").glob("[!_]*.py"))

REQUIRES = [
    "charset-normalizer",
    "clevercsv",
    "filelock",
    "geotext",
    "huggingface_hub",
    "ijson>=3.2",
    "jinja2",
    "lemminflect",
    "loky>=3.7",
    "lxml",
    "markdown-it-py>=3",
    "matplotlib",
    "numpy",
    "onnx",
    "onnxruntime",
    "openpyxl",
    "pandas",
    "pooch",
    "psutil",
    "py3langid>=0.4",
    "pyarrow",
    "python-dateutil",
    "python-docx>=1.2",
    "rich",
    "safetensors",
    "scikit-learn",
    "scipy",
    "spacy-transformers>=2.0.3,<3",
    "spacy>=3.8,<3.9",
    "srsly",
    "statsmodels",
    "thinc",
    "threadpoolctl",
    "tokenizers",
    "torch>=2.6",
    "transformers>=5,<6",
    "typer",
    "vaderSentiment",
    "weasel",
]
EXTRAS = {
    "formats": [
        "bibtexparser>=2",
        "defusedxml",
        "pylatexenc>=2.10,<3",
        "pypdf[crypto]>=6",
        "pyspellchecker",
        "striprtf",
    ],
    "dask": [
        "distributed",
    ],
    "workflow": [
        "build",
        "names",
        "nltk",
    ],
    "dev": [
        "cryptography",
        "hypothesis",
        "import-linter",
        "ipython",
        "mkdocs",
        "mypy",
        "packaging",
        "pillow",
        "playwright",
        "ppi-python",
        "pytest",
        "pytest-xdist",
        "reportlab",
        "ruff",
    ],
}

setup(
    name="en_anthro",
    version=META["version"],
    description=META["description"],
    long_description=(ROOT / "README.md").read_text(encoding="utf8"),
    long_description_content_type="text/markdown",
    license=META["license"],
    python_requires=">=3.11",
    packages=[
        *find_packages(include=["anthro_spacy*"], exclude=["anthro_spacy.en_anthro*"]),
        "en_anthro",
    ],
    package_dir={"en_anthro": "anthro_spacy/en_anthro"},
    package_data={"": ["*", "*/*"]},
    # A second copy of the pipeline's folder, without its weights, would hide the whole one.
    exclude_package_data={"": ["*.pyc"], "anthro_spacy": ["en_anthro/*"]},
    install_requires=REQUIRES,
    extras_require={**EXTRAS, "all": [name for names in EXTRAS.values() for name in names]},
    entry_points={
        "console_scripts": ["anthro = anthro_spacy.cli:main"],
        "spacy_models": ["en_anthro = en_anthro"],
        "spacy_factories": [
            f"{name} = anthro_spacy.components.{name}:make_{name}" for name in COMPONENTS
        ],
    },
)
