import os
import signal
import time
import warnings

import joblib
import pandas as pd
import pytest

from benchmarks.local_cluster import local_cluster
from pyilp import InputError, PyilpError, PyilpWarning, TildeClassifier, load
from pyilp.evaluation import cores, study
from pyilp.evaluation.folder import StudyFolder

pytestmark = pytest.mark.filterwarnings("ignore:the filter would have left")

SETTINGS = {"filters": ["none", "IM(3)"], "noise": [0, 20], "folds": 5, "repeats": 2}


@pytest.fixture(scope="module")
def serial(bongard):
    return study(bongard, n_jobs=1, **SETTINGS)


def assert_same(result, serial):
    pd.testing.assert_frame_equal(result.summary, serial.summary, check_exact=True)
    timeless = [each.runs.drop(columns="seconds") for each in (result, serial)]
    pd.testing.assert_frame_equal(*timeless, check_exact=True)


def tilde_with(in_worker):
    parent = os.getpid()

    class Watched(TildeClassifier):
        def fit(self, X, y, sample_weight=None):
            if os.getpid() != parent:
                in_worker()
            return super().fit(X, y, sample_weight)

    return {"tilde": Watched()}


@pytest.mark.slow
def test_two_jobs_equal_one_and_a_workers_warnings_arrive_once(bongard, serial, monkeypatch):
    monkeypatch.setattr(cores, "SMALLEST_WORK", 0)
    learners = tilde_with(lambda: warnings.warn(f"at {time.time_ns()}", stacklevel=1))
    with pytest.warns(PyilpWarning) as raised:
        result = study(bongard, learners=learners, n_jobs=2, **SETTINGS)
    assert_same(result, serial)
    assert sum(str(warning.message).startswith("at ") for warning in raised) == 1


def test_the_work_of_a_worker_that_dies_is_taken_over(bongard, serial, monkeypatch):
    monkeypatch.setattr(cores, "SMALLEST_WORK", 0)
    with pytest.warns(PyilpWarning, match="worker process failed"):
        assert_same(study(bongard, learners=tilde_with(lambda: os._exit(1)), n_jobs=2, **SETTINGS), serial)


def test_short_work_starts_no_process(bongard, serial, monkeypatch):
    monkeypatch.delattr(cores, "Parallel")
    assert_same(study(bongard, n_jobs=2, **SETTINGS), serial)


@pytest.fixture(scope="module")
def cluster():
    """A client and two worker processes on loopback."""
    pytest.importorskip("distributed")
    with local_cluster(2) as started:
        yield started


@pytest.mark.slow
def test_joblibs_dask_backend_runs_the_study_on_the_cluster(bongard, serial, cluster, monkeypatch):
    monkeypatch.delattr("pyilp.evaluation.running.on_cores")
    with joblib.parallel_config(backend="dask", client=cluster[0]):
        assert_same(study(bongard, **SETTINGS), serial)


def test_a_cluster_needs_no_files_and_survives_a_killed_worker(
    bongard_file, serial, cluster, write, tmp_path, monkeypatch
):
    client, workers = cluster
    copy = write(bongard_file.name, bongard_file.read_text() + "\nunseen(by_the_workers).\n")
    data = load(copy)
    copy.unlink()
    record = StudyFolder.record

    def kill_and_record(self, outcome):
        workers[0].kill()
        record(self, outcome)

    monkeypatch.setattr(StudyFolder, "record", kill_and_record)
    assert_same(
        study(data, scheduler=client.scheduler.address, folder=tmp_path / "study", **SETTINGS), serial
    )
    assert workers[0].wait() == -signal.SIGKILL


def test_a_worker_with_another_version_is_refused(bongard, cluster, monkeypatch):
    monkeypatch.setattr("pyilp.__version__", "0.0.0")
    with pytest.raises(PyilpError, match=r"a worker has pyilp .*, not 0\.0\.0"):
        study(bongard, scheduler=cluster[0].scheduler.address, **SETTINGS)


def test_a_malformed_scheduler_address_is_bad_input(bongard):
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="no Dask scheduler"):
        study(bongard, scheduler="nonsense://127.0.0.1", **SETTINGS)
