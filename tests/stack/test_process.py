"""Children are tied to the launching process, not to the thread that asked for them."""

import os
import subprocess
import sys
import threading

import psutil
import pytest

from finalcard.stack.errors import StackError
from finalcard.stack.process import launch, of_each, wait_until
from finalcard.stack.roles import Role
from finalcard.stack.servers import Servers
from tests.stack.support import alive


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties children to their parent")
def test_a_server_outlives_the_thread_that_started_it(tmp_path):
    with Servers(tmp_path, database_url="postgres:///unused") as servers:
        thread = threading.Thread(target=servers.valkey.restart)
        thread.start()
        thread.join()
        assert not wait_until(lambda: not servers.valkey.running, 0.2)
        assert servers.valkey.answers()


def test_killing_uv_run_kills_what_it_ran():
    script = (
        "import os, time; from finalcard.stack.process import die_with_uv; die_with_uv();"
        "print(os.getpid(), flush=True); time.sleep(120)"
    )
    command = ["uv", "run", "--no-project", sys.executable, "-c", script]
    with launch(command, stdout=subprocess.PIPE) as uv:
        python = psutil.Process(int(uv.stdout.readline()))
        python.parent().kill()
        assert wait_until(lambda: not alive([python]), 30)


def test_a_process_that_ends_after_it_was_listed_is_passed_over():
    def end_then_ask(process):
        if process.pid == late.pid:
            late.kill()
            late.wait()
        process.resume()
        return process.pid

    with launch(["true"]) as early, launch(["sleep", "120"]) as late:
        early.wait()
        assert of_each([early.pid, late.pid, os.getpid()], end_then_ask) == [os.getpid()]


def test_a_failed_child_is_reported_with_the_cause_from_its_log(tmp_path):
    child = Role("web", ["web", "--port=none"], {}, tmp_path / "web.log")
    child.spawn()
    with pytest.raises(
        StackError, match=r"web ended with status 2: .*'none' is not a whole number"
    ):
        child.finish()


def test_a_cluster_of_another_major_version_is_left_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("17\n")
    with pytest.raises(StackError, match="made by Postgres 17"), Servers(tmp_path):
        pass
    assert [path.name for path in (tmp_path / "postgres").iterdir()] == ["PG_VERSION"]
