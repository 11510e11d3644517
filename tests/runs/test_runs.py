"""Long runs: pieces, streaming, workers, Dask and resuming."""

import gc
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import weakref
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import pytest
from command_line import HUMAN, NO_AI, PLAIN, anthro, error_of, start, write_lines
from hypothesis import given
from hypothesis import strategies as st

from anthro_spacy import AnthroError, __version__, downloads
from anthro_spacy.readers import Record
from anthro_spacy.runs import fingerprint, pieces, pools, worker
from anthro_spacy.runs.checkpoint import Checkpoint
from anthro_spacy.runs.run import analyse
from anthro_spacy.runs.settings import Execution, Settings
from anthro_spacy.runs.tasks import MENTIONS
from anthro_spacy.runs.workspace import workspace

resource = pytest.importorskip("resource", reason="these tests use POSIX signals and limits")

BATCH = pieces.BATCH_PIECES
BATCHES = 12
CHECKPOINT = Path("out.csv.anthro-partial/checkpoint.sqlite")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def corpus_rows(batches):
    """Every eighth text has a mention, which keeps the tests quick."""
    texts = [HUMAN, *[NO_AI] * 7, PLAIN, *[NO_AI] * 7]
    return [{"id": n, "text": f"Note {n}. {texts[n % 16]}"} for n in range(batches * BATCH)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("corpus") / "in.jsonl", corpus_rows(BATCHES))


@pytest.fixture(scope="module")
def unbroken(corpus):
    anthro("score", corpus, "-o", corpus.with_name("unbroken.csv"))
    return corpus.with_name("unbroken.csv").read_bytes()


class Scorer:
    """Counts the batches scored in this process, and can be interrupted after some."""

    batches = 0
    stop_after = None

    def __call__(self, *arguments):
        if self.batches == self.stop_after:
            self.batches, self.stop_after = 0, None
            raise KeyboardInterrupt
        self.batches += 1
        return worker.score_batch(*arguments)

    def interrupt(self, path, after):
        self.stop_after = after
        assert anthro("score", path, "-o", "out.csv", exit_code=130).stderr == ""


@pytest.fixture
def scorer(monkeypatch):
    monkeypatch.setattr(pools, "score_batch", Scorer())
    return pools.score_batch


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def saved_batches():
    try:
        with closing(sqlite3.connect(f"file:{CHECKPOINT}?mode=rw", uri=True)) as database:
            return database.execute("SELECT count(*) FROM batches").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def running(*arguments, **options):
    # A shell's background jobs ignore Ctrl-C, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with start(*arguments, start_new_session=True, **options) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@given(st.text("aB. \n”\U0001f600", max_size=300), st.integers(2, 60))
def test_pieces_cover_the_text(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_CHARS", size)
        texts = [piece.text for piece in pieces.cut(Record("1", text))]
    assert "".join(texts) == text
    assert max(map(len, texts)) <= size


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("A paragraph goes on. And then it ends.\n\n", "Next one. And more text after it, too."),
        ("A sentence goes on and then it ends. ", "Dr. Li, e.g. The Doc, met the bot there."),
        ("A sentence goes on and then it ends. ", "Li et al. (Ann) met the bot there at ten."),
        ("no full stop comes to end this run of words at any ", "pointwhatsoeverreally so far"),
    ],
)
def test_texts_are_cut_at_the_best_break(first, rest, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 60)
    assert [piece.text for piece in pieces.cut(Record("1", first + rest))] == [first, rest]


def test_a_run_streams():
    numbers = count()
    results = analyse(MENTIONS, (Record(str(n), NO_AI) for n in numbers))
    assert next(results).record.id == "0"
    assert next(numbers) == BATCH


def test_the_vocabulary_is_freed_once_it_has_grown(monkeypatch):
    loaded = []

    def found(text):
        [result] = analyse(MENTIONS, [Record("1", text)], Settings(terms="Zorblat"))
        return result.found

    def load(*arguments, real=worker.load_pipeline):
        nlp = real(*arguments)
        loaded.append(weakref.ref(nlp))
        return nlp

    monkeypatch.setattr(worker, "load_pipeline", load)
    monkeypatch.setattr(worker, "MAX_NEW_STRINGS", 100)
    first = found(HUMAN)
    found(HUMAN + "".join(f" w{n}x" for n in range(200)))
    assert len(loaded) == 1
    assert found(HUMAN) == first
    gc.collect()
    assert [reference() is None for reference in loaded] == [True, False]


def test_a_worker_with_another_model_is_refused():
    with pytest.raises(AnthroError, match="not the one that this run began with"):
        worker.score_batch(MENTIONS, Settings(), [HUMAN], digest="another")


def test_an_interrupted_run_resumes_and_keeps_the_old_output(corpus, unbroken, scorer):
    anthro("score", "--text", PLAIN, "-o", "out.csv")
    old = Path("out.csv").read_bytes()
    scorer.batches = 0
    scorer.interrupt(corpus, after=9)
    assert Path("out.csv").read_bytes() == old
    assert "Resuming" in anthro("score", corpus, "-o", "out.csv").stderr
    assert scorer.batches == BATCHES - 9
    assert Path("out.csv").read_bytes() == unbroken
    assert sorted(os.listdir()) == ["out.csv", "out.csv.anthro-meta.gz"]


@given(st.data())
def test_a_damaged_checkpoint_gives_nothing_wrong(data):
    saved = {b"a": [[1]], b"b": [[2.5, "é\n"]], b"c": [[]]}
    path = Path("log")
    path.unlink(missing_ok=True)
    with closing(Checkpoint(path, print)) as checkpoint:
        for key, results in saved.items():
            checkpoint.add(key, results)
    whole = path.read_bytes()
    at = data.draw(st.sampled_from([at for at, byte in enumerate(whole) if byte]))
    path.write_bytes(whole[:at] + data.draw(st.sampled_from([b"", b"7" + whole[at + 1 :]])))
    with closing(Checkpoint(path, print)) as checkpoint:
        checkpoint.add(b"d", [[4]])
    with closing(Checkpoint(path, print)) as checkpoint:
        assert all(checkpoint.get(key) in (None, saved[key]) for key in saved)
        assert checkpoint.get(b"d") == [[4]]


def test_a_run_that_the_last_release_left_unfinished_finishes(corpus, unbroken):
    shutil.copytree(Path(__file__).parents[1] / "stored/format-1/unfinished", CHECKPOINT.parent)
    assert "starts afresh" in anthro("score", corpus, "-o", "out.csv").stderr
    assert Path("out.csv").read_bytes() == unbroken
    assert not CHECKPOINT.parent.exists()


def test_unfinished_work_is_private(corpus, scorer):
    CHECKPOINT.parent.mkdir(mode=0o755)
    scorer.interrupt(corpus, after=1)
    modes = {path: path.stat().st_mode & 0o777 for path in Path().rglob("*")}
    assert modes == {CHECKPOINT.parent: 0o700, CHECKPOINT: 0o600}


def test_a_changed_input_is_scored_afresh_where_it_changed(scorer):
    rows = corpus_rows(3)
    scorer.interrupt(write_lines("in.jsonl", rows), after=2)
    rows[0]["text"] = rows[0]["text"].replace("ChatGPT", "Copilot")
    rows[BATCH]["id"] = "renamed"
    assert "differ" in anthro("score", write_lines("in.jsonl", rows), "-o", "out.csv").stderr
    assert scorer.batches == 2
    anthro("score", "in.jsonl", "-o", "fresh.csv")
    assert Path("out.csv").read_bytes() == Path("fresh.csv").read_bytes()


def test_a_tuned_models_weights_are_in_the_digest():
    Path("tuned").mkdir()
    weights = write_lines("tuned/anthro_classifier/weights.safetensors", [1])
    before = fingerprint.model_digest(Settings(model="tuned"))
    write_lines(weights, [22])
    assert fingerprint.model_digest(Settings(model="tuned")) != before


def test_a_changed_setting_is_noticed(scorer):
    scorer.interrupt(write_lines("in.jsonl", corpus_rows(2)), after=1)
    assert "differ" in anthro("score", "in.jsonl", "-o", "out.csv", "--term", "harbour").stderr
    assert scorer.batches == 2


def test_changed_weights_are_noticed_by_their_content(scorer, monkeypatch):
    weights = write_lines("model/weights", [1])
    monkeypatch.setattr(fingerprint, "PIPELINE_DIR", weights.parent.resolve())
    scorer.interrupt(write_lines("in.jsonl", corpus_rows(2)), after=1)
    before = weights.stat()
    write_lines(weights, [2])
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "differ" in anthro("score", "in.jsonl", "-o", "out.csv").stderr
    assert scorer.batches == 2


@pytest.mark.parametrize("room", [10, 30_000])
def test_a_full_disk_is_a_clear_error_and_the_run_resumes(corpus, unbroken, scorer, room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        message = error_of("score", corpus, "-o", "out.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "out.csv: cannot be written" in message
    assert not Path("out.csv").exists()
    done, scorer.batches = saved_batches(), 0
    assert bool(done) == (room > 10)
    anthro("score", corpus, "-o", "out.csv")
    assert scorer.batches == BATCHES - done
    assert Path("out.csv").read_bytes() == unbroken


def test_a_missing_model_is_not_taken_for_a_disk_fault(corpus, monkeypatch):
    monkeypatch.setenv("ANTHRO_CACHE", "empty")
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    monkeypatch.setattr(downloads, "PARSER", "en_absent_parser")
    assert error_of("score", corpus, "-o", "out.csv").startswith(
        "error: en_absent_parser is missing"
    )


def test_a_second_run_on_one_output_is_turned_away(corpus):
    with workspace(Path("out.csv"), print) as first:
        draft = write_lines(first.folder / "draft", [1])
        with start("score", corpus, "-o", "out.csv") as second:
            assert second.stderr.read() == "error: out.csv: another run is writing this file.\n"
        assert second.returncode == 2
        assert draft.exists()


def test_a_killed_run_leaves_no_workers_and_resumes_with_fewer(corpus, unbroken, scorer):
    with running("score", corpus, "-o", "out.csv", "--workers", 2) as process:
        wait_until(lambda: saved_batches() or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        workers = psutil.Process(process.pid).children()
        process.kill()
        assert len(workers) >= 2
        wait_until(lambda: all(map(has_ended, workers)))
    done = saved_batches()
    assert done
    assert not Path("out.csv").exists()
    anthro("score", corpus, "-o", "out.csv")
    assert scorer.batches == BATCHES - done
    assert Path("out.csv").read_bytes() == unbroken


def test_workers_give_the_same_file_and_the_parent_loads_no_spacy(corpus, unbroken):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(
        "import atexit, sys\n"
        "atexit.register(lambda: 'anthro_spacy.cli' in sys.modules and print(*sys.modules))\n"
    )
    folders = [str(Path("site").resolve()), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}
    with running("score", corpus, "-o", "out.csv", "--workers", 2, env=environment) as process:
        modules, stderr = process.communicate()
    assert process.returncode == 0, stderr
    assert "typer" in modules.split()
    assert not {"spacy", "torch"} & set(modules.split())
    assert Path("out.csv").read_bytes() == unbroken


@pytest.mark.parametrize("victim", ["all", "worker"])
def test_ctrl_c_is_quiet_and_a_dead_worker_is_an_error(corpus, victim):
    def workers():
        children = psutil.Process(process.pid).children()
        return [child for child in children if "--process-name" in child.cmdline()]

    with running("score", corpus, "-o", "out.csv", "--workers", 2) as process:
        wait_until(lambda: len(workers()) == 2)
        started = workers()
        if victim == "all":
            # By now their interpreters run, and have not yet reached our code.
            wait_until(lambda: all(sum(worker.cpu_times()[:2]) >= 0.03 for worker in started))
            os.killpg(process.pid, signal.SIGINT)
        else:
            started[0].kill()
        _, stderr = process.communicate()
        assert all(map(has_ended, started))
    if victim == "all":
        assert (process.returncode, stderr) == (130, "")
    else:
        assert (process.returncode, stderr.count("\n")) == (2, 1)
        assert "A worker process died" in stderr


def local_cluster(workers=0, **options):
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        **{"memory_limit": 0, **options},
    )


@pytest.fixture
def cluster():
    """A scheduler that has no workers yet."""
    with local_cluster() as cluster:
        yield cluster


@pytest.mark.parametrize("version", ["0.1.0", __version__])
def test_a_cluster_with_another_release_is_refused(version):
    write_lines("other/anthro_spacy.py", []).write_text(f"__version__ = {version!r}")
    swap = (
        "import importlib, sys\n"
        "[sys.modules.pop(name) for name in list(sys.modules) if name.startswith('anthro_spacy')]\n"
        f"sys.path.insert(0, {str(Path('other').resolve())!r})"
    )
    with local_cluster(1, preload=[swap]) as cluster:
        address = cluster.scheduler_address
        message = error_of("score", "--text", HUMAN, "--scheduler", address, "-o", "out.csv")
    assert f"a worker has en_anthro {version}" in message
    assert not Path("out.csv").exists()


def test_workers_that_stay_paused_are_an_error(monkeypatch):
    dask = pytest.importorskip("dask")
    monkeypatch.setattr("anthro_spacy.runs.cluster.CHECK_SECONDS", 0.05)
    limits = {f"distributed.worker.memory.{name}": False for name in ("target", "spill")}
    options = {"processes": False, "protocol": "tcp://", "memory_limit": "1MB"}
    with dask.config.set(limits), local_cluster(1, **options) as cluster:
        wait_until(lambda: not cluster.scheduler.running)
        message = error_of("score", "--text", HUMAN, "--scheduler", cluster.scheduler_address)
    assert "paused its workers for want of memory" in message


def test_a_cluster_with_tls_takes_only_those_with_its_key(corpus, unbroken):
    dask = pytest.importorskip("dask")
    pytest.importorskip("cryptography")
    from distributed.security import Security

    security = Security.temporary()
    Path("cert.pem").write_text(security.tls_ca_file)
    Path("key.pem").write_text(security.tls_client_key)
    files = {"ca-file": "cert.pem", "client.cert": "cert.pem", "client.key": "key.pem"}
    tls = {f"distributed.comm.tls.{name}": file for name, file in files.items()}
    with local_cluster(1, security=security, protocol="tls://") as cluster:
        command = "score", corpus, "-o", "out.csv", "--scheduler", cluster.scheduler_address
        with dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}):
            assert "TLS" in error_of(*command)
        with dask.config.set(tls):
            anthro(*command)
    assert Path("out.csv").read_bytes() == unbroken


def test_losing_the_scheduler_is_one_line(corpus, cluster):
    address = cluster.scheduler_address
    with running("score", corpus, "-o", "out.csv", "--scheduler", address) as process:
        assert "Waiting for a worker" in process.stderr.readline()
        wait_until(lambda: cluster.scheduler.tasks)
        cluster.close()
        assert (
            process.stderr.read()
            == f"error: {address}: the connection to the scheduler was lost.\n"
        )
        assert process.wait() == 2


def test_a_dask_cluster_outlives_a_killed_worker(corpus, unbroken, cluster):
    cluster.scale(2)
    cluster.wait_for_workers(2)
    address = cluster.scheduler_address
    with running("score", corpus, "-o", "out.csv", "--scheduler", address) as process:

        def busy():
            return [w.address for w in list(cluster.scheduler.workers.values()) if w.processing]

        wait_until(lambda: (saved_batches() and busy()) or process.poll() is not None)
        nannies = {nanny.worker_address: nanny for nanny in cluster.workers.values()}
        os.kill(nannies[(busy() or list(nannies))[0]].pid, signal.SIGKILL)
        assert saved_batches() < BATCHES
        _, stderr = process.communicate()
    assert process.returncode == 0, stderr
    assert Path("out.csv").read_bytes() == unbroken


def test_a_scheduler_that_does_not_answer_is_an_error():
    dask = pytest.importorskip("dask")
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        execution = Execution(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(AnthroError, match="no Dask scheduler answers"):
            list(analyse(MENTIONS, [Record("1", HUMAN)], execution=execution))


def test_threads_may_all_make_the_first_call():
    script = (
        "import anthro_spacy, concurrent.futures as futures\n"
        f"call = lambda n: anthro_spacy.score([{HUMAN!r}])['label'][0]\n"
        "print(*futures.ThreadPoolExecutor(8).map(call, range(8)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["anthropomorphic"] * 8, done.stderr
