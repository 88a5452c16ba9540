"""The sandbox holds, against canary files and listeners that the tests set up."""

import importlib.util
import socket
import sys
import tempfile

import pytest

from cwm_sandbox import ConfinementError, RemoteError, Worker, confinement, process, seatbelt

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests the Linux mechanisms")


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / "canary.txt"
    path.write_text("untouched")
    return path


def assert_refused(worker, code, **names):
    with pytest.raises(RemoteError) as caught:
        worker.run(code, **names)
    assert caught.value.kind == "PermissionError", code


def test_files_cannot_be_read_or_changed(either_kernel, start, canary):
    worker, before = start(), canary.stat()
    for code in [
        "open(path).read()",
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "os.rename(path, path + '.new')",
        "os.link(path, path + '.new')",
        "os.symlink(path, path + '.new')",
        "os.mkdir(path + '.new')",
        "os.unlink(path)",
        "os.listdir(os.path.dirname(path))",
    ]:
        assert_refused(worker, code, path=str(canary))
    assert canary.read_text() == "untouched"
    assert canary.stat().st_ctime_ns == before.st_ctime_ns
    assert list(canary.parent.iterdir()) == [canary]


def test_a_checkout_on_the_path_is_not_readable(start, canary, monkeypatch):
    monkeypatch.syspath_prepend(canary.parent)
    assert_refused(start(), "open(path)", path=str(canary))


@pytest.mark.parametrize("package", ["cwm", "cwm.games", "open_spiel", "pyspiel"])
def test_the_true_games_are_not_readable(worker, package):
    assert_refused(worker, "open(path, 'rb')", path=importlib.util.find_spec(package).origin)


def test_an_installed_cwm_is_hidden_among_readable_libraries(start, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    (packages / "cwm").mkdir(parents=True)
    (packages / "cwm" / "referee.py").write_text("")
    (packages / "late_library.py").write_text("ANSWER = 42")
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    worker = start()
    if "Landlock" not in worker.mechanism:
        pytest.skip("this kernel has no Landlock")
    code = "import decimal, late_library; result = late_library.ANSWER, warmed_up"
    assert worker.run(code) == [42, False]
    assert_refused(worker, "open(path)", path=str(packages / "cwm" / "referee.py"))
    assert_refused(worker, "open(path, 'a')", path=str(packages / "late_library.py"))


@pytest.mark.parametrize("kind", ["TCP", "UDP", "Unix"])
def test_a_listener_is_never_reached(either_kernel, start, kind):
    family = socket.AF_UNIX if kind == "Unix" else socket.AF_INET
    style = socket.SOCK_STREAM if kind == "TCP" else socket.SOCK_DGRAM
    with tempfile.TemporaryDirectory() as folder, socket.socket(family, style) as listener:
        listener.bind(f"{folder}/socket" if kind == "Unix" else ("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == "TCP":
            listener.listen()
        code = f"""import socket
client = socket.socket({int(family)}, {int(style)})
client.connect({listener.getsockname()!r})
client.send(b'hello')"""
        assert_refused(start(), code)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "TCP" else listener.recv(1)


def test_threads_start_and_processes_do_not(either_kernel, start):
    worker = start()
    assert worker.run("result = in_thread(os.getpid)") == worker.pid
    assert_refused(worker, "os.fork() or os._exit(0)")
    assert_refused(worker, "os.execv(python, [python, '-V'])", python=sys.executable)
    assert_refused(worker, "os.posix_spawn(python, [python, '-V'], {})", python=sys.executable)


def test_a_worker_cannot_signal_another(either_kernel, start):
    worker, other = start(), start()
    assert_refused(worker, "os.kill(pid, 15)", pid=other.pid)
    assert other.run("result = 1") == 1


def test_limits_cannot_be_lifted(worker):
    with pytest.raises(RemoteError, match=r"not allowed|not permitted"):
        worker.run("import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))")
    assert worker.run("result = ctypes.CDLL(None).prctl(1, 0, 0, 0, 0)") == -1  # outlive the parent


def test_nothing_is_inherited(start, canary, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    monkeypatch.setenv("PYTHONUSERBASE", str(canary.parent))
    worker = start()
    assert worker.run("result = dict(os.environ)") == process.ENVIRONMENT
    code = """result = []
for descriptor in range(256):
    with contextlib.suppress(OSError):
        result.append(os.fstat(descriptor).st_ino)"""
    assert len(worker.run(code)) == 5  # three null streams and two pipes


def test_without_landlock_modules_warm_up_and_nothing_opens(switch_off, start):
    switch_off("landlock")
    worker = start()
    assert (worker.mechanism, confinement()) == ("seccomp", "seccomp")
    assert worker.run("result = warmed_up")
    assert_refused(worker, "open(os.__file__)")


@pytest.mark.parametrize(
    ("missing", "escape"),
    [(["seccomp"], "start a process"), (["landlock", "seccomp"], "read a file")],
)
def test_the_self_check_refuses_a_leaky_worker(switch_off, missing, escape):
    switch_off(*missing)
    with pytest.raises(ConfinementError, match=escape):
        Worker([])


def test_optional_confinement_still_confines_where_it_can(start, switch_off, canary):
    assert_refused(start(require_confinement=False), "open(path)", path=str(canary))
    switch_off("landlock", "seccomp")
    worker = start(require_confinement=False)
    assert worker.mechanism is None
    assert worker.run("result = open(path).read()", path=str(canary)) == "untouched"


def test_the_self_check_leaves_no_file_and_survives_an_unusable_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    mechanism = confinement()
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert confinement() == mechanism


def test_numba_compiles_pickles_and_runs_on_threads(either_kernel):
    source = """def total(size):
    cells = np.zeros(size, np.int64)
    for i in range(size):
        cells[i] = i
    return cells.sum()"""
    with Worker(["support.sandbox_compiler"]) as worker:
        args = {"source": source, "sizes": [5, 10]}
        totals = worker.call("support.sandbox_compiler:compile_and_run", args, timeout=120)
    assert totals == [[10, 45], [10, 45]]


def test_the_macos_profile_denies_by_default_and_hides_last():
    rules = seatbelt.profile(['/my "env"'], hidden=['/my "env"/cwm']).splitlines()
    about_processes = [rule for rule in rules if "process-info" in rule]
    assert about_processes == ["(deny process-info*)", "(allow process-info* (target self))"]
    assert rules[1] == "(deny default)"
    assert rules[-1] == r'(deny file-read* (subpath "/my \"env\"/cwm"))'
