import subprocess
import sys
from pathlib import Path

import pytest

CODE = """
import os
from humanness.process.group import keep_niceness
print(os.nice(10))
keep_niceness()
print(open("/proc/self/autogroup").read().split()[-1])
"""


@pytest.mark.skipif(not Path("/proc/self/autogroup").exists(), reason="the kernel does not group by session")
def test_a_new_session_is_as_nice_as_its_leader_and_a_shared_one_is_left_alone():
    own, session = subprocess.check_output([sys.executable, "-c", CODE], start_new_session=True).split()
    assert own == session != b"0"
    before = Path("/proc/self/autogroup").read_text()
    subprocess.check_output([sys.executable, "-c", CODE])
    assert Path("/proc/self/autogroup").read_text() == before
