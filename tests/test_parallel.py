import os
import signal

import pytest

from submodsum.errors import SubmodsumError, SubmodsumWarning, warn
from submodsum.parallel import parallel_map


@pytest.mark.parametrize("options", [{"workers": 1}, {"workers": 2}, {"threads": True}])
def test_results_progress_warnings_and_errors_come_as_from_a_loop(options):
    def square(x):
        if x == 3:
            warn("three")
        if x < 0:
            raise SubmodsumError("negative")
        return x * x

    steps = []
    with pytest.warns(SubmodsumWarning, match="three"):
        results = parallel_map(square, range(5), progress=lambda *s: steps.append(s), **options)
        assert list(results) == [0, 1, 4, 9, 16]
    assert steps == [(done, 5) for done in range(6)]
    with pytest.raises(SubmodsumError, match="negative"):
        list(parallel_map(square, [1, -1], **options))


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(SubmodsumError, match="worker process died"):
        list(parallel_map(os._exit, [1, 1], workers=2))


def test_workers_leave_ctrl_c_to_their_parent():
    before = signal.getsignal(signal.SIGINT)
    assert list(parallel_map(signal.raise_signal, [signal.SIGINT] * 2, workers=2)) == [None] * 2
    assert signal.getsignal(signal.SIGINT) is before


def test_a_dask_cluster_does_the_work():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        results = list(parallel_map(lambda x: (x, os.getpid()), range(4), cluster=address))
    assert [x for x, _ in results] == [0, 1, 2, 3]
    assert os.getpid() not in {pid for _, pid in results}
