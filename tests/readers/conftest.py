import pytest

from anthro_spacy.readers import ReadOptions, read_records


class Result:
    def __init__(self, path, options):
        self.problems = []
        self.records = list(read_records(path, options, self.problems.append))
        self.texts = [record.text for record in self.records]
        self.turns = [(record.role, record.text) for record in self.records]
        self.reported = [(problem.kind, problem.line) for problem in self.problems]

    def find(self, word):
        """The first record that holds the word, and the word's offset in it."""
        record = next(record for record in self.records if word in record.text)
        return record, record.text.index(word)

    def position(self, word):
        record, offset = self.find(word)
        return record.position(offset)

    def is_ignored(self, word):
        record, offset = self.find(word)
        return record.is_ignored(offset)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes from a file. With no name, only the content can tell the format."""
    folder = tmp_path_factory.mktemp("inputs")

    def read_content(content, name="input", **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Result(path, ReadOptions(**options))

    return read_content
