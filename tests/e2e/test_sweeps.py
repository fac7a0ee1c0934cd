"""A seeded sample of the sweeps; sweep.py runs them whole. JITFARM_SWEEP_SEED picks another."""

import os

import pytest

from sweep import Sweep, describe, sample
from sweep_places import Ending
from sweep_verdicts import Violation, check_exits, check_sound, judge

SEED = int(os.environ.get("JITFARM_SWEEP_SEED", 1))
JOBS = 3
CLEAN = Ending(1, "", {"report.md": b"regressed", "contexts.csv": b"rows"})
CAUSES = ["No space left on device"]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory, releases):
    releases(10)
    return Sweep(tmp_path_factory.mktemp("sweep"))


@pytest.mark.parametrize("name, place, count", [
    ("faults", "local", 22), ("faults", "farm", 30), ("damage", "local", 12),
    ("damage", "farm", 16),
])
def test_no_answer_is_wrong_and_no_damage_lasts(sweep, name, place, count):
    results = list(sweep.results(sample(sweep.cases(name, place), count, SEED), JOBS))
    violations = [describe(result) for result in results if result["outcome"] == "violation"]
    assert not violations, "\n\n".join(violations)
    assert sum(result["outcome"] != "not reached" for result in results) > count / 2


@pytest.mark.parametrize("place, role, kinds", [
    ("local", "client", "write fsync rename read spawn http"),
    ("local", "worker", "write rename read spawn http"),
    ("farm", "client", "write fsync rename read http"),
    ("farm", "coordinator", "write fsync rename read http"),
    ("farm", "worker", "write rename read spawn http"),
])
def test_the_library_sees_each_kind_of_operation(sweep, place, role, kinds):
    counts = sweep.baseline(place, "slim").counts
    assert [kind for kind in kinds.split() if not counts[role, kind]] == []


@pytest.mark.parametrize("ending, kind", [
    (Ending(0, "", CLEAN.files), "wrong answer, exit 0"),
    (Ending(1, "", {**CLEAN.files, "report.md": b"no diffs"}), "wrong report"),
    (Ending(1, "", {"report.md": b"regressed"}), "wrong report"),
    (Ending(3, "the JIT crashed", {}), "cause not named"),
    (Ending(-11, CAUSES[0], {}), "killed by signal 11"),
    (Ending(1, "ERROR: LeakSanitizer", CLEAN.files), "sanitizer report"),
])
def test_a_bad_ending_is_a_violation(ending, kind):
    with pytest.raises(Violation, match=kind):
        check_sound(ending.status, ending.text)
        judge(ending, CLEAN, CAUSES)


@pytest.mark.parametrize("status, log", [(0, CAUSES[0]), (3, "giving up")])
def test_a_daemon_may_not_leave_without_a_reason(status, log):
    with pytest.raises(Violation):
        check_exits([("worker", status, log)], CAUSES)
