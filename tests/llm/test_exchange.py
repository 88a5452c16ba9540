import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cwm.errors import InputError
from cwm.llm.client import Message
from cwm.llm.exchange import Exchange
from cwm.llm.providers import open_llm

ASKER = """
import signal, sys
from concurrent.futures import ThreadPoolExecutor
from cwm.llm.client import Message
from cwm.llm.providers import open_llm

signal.signal(signal.SIGINT, signal.default_int_handler)
llm = open_llm(sys.argv[1])
with ThreadPoolExecutor(2) as pool:
    ask = lambda text: llm.complete([Message("user", text)], kind="model").text
    print(*pool.map(ask, sys.argv[2:]))
"""


def until(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    pytest.fail("It never happened.")


def prompts(folder, count):
    until(lambda: len(list(folder.glob("*.prompt.md"))) >= count)
    return sorted(path.name for path in folder.glob("*.prompt.md"))


@pytest.fixture
def ask(tmp_path):
    """Asks in the background, each time as a new run would."""

    def start(prompt, kind="model", settle_seconds=0.05):
        messages = [Message("user", prompt)] if isinstance(prompt, str) else prompt
        exchange = Exchange(tmp_path, settle_seconds=settle_seconds)
        return pool.submit(lambda: exchange.complete(messages, kind=kind).text)

    with ThreadPoolExecutor(4) as pool:
        yield start
        for prompt in tmp_path.glob("*.prompt.md"):  # so that a failed test leaves no one waiting
            prompt.with_name(prompt.name.replace("prompt", "reply")).write_text("over")


@pytest.fixture
def asker():
    processes = []

    def start(spec, *texts):
        command = [sys.executable, "-c", ASKER, spec, *texts]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_prompts_are_numbered_across_kinds_and_runs(tmp_path, ask, caplog):
    for count, (kind, stem) in enumerate([("model", "0001-model"), ("kernel", "0002-kernel")], 1):
        answer = ask(f"Write a {kind}", kind)
        assert prompts(tmp_path, count)[-1] == f"{stem}.prompt.md"
        assert (tmp_path / f"{stem}.prompt.md").read_text() == f"Write a {kind}"
        until(lambda stem=stem: f"{stem}.reply.md" in caplog.text)
        (tmp_path / f"{stem}.reply.md").write_text(f"A {kind}")
        assert answer.result(60) == f"A {kind}"


def test_a_conversation_stands_alone(tmp_path, ask):
    ask([Message("user", "Rules"), Message("assistant", "Draft"), Message("user", "Mend it")])
    text = (tmp_path / prompts(tmp_path, 1)[0]).read_text()
    assert text.index("Rules") < text.index("Your reply") < text.index("Draft") < text.index("Mend")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_reply_reads_the_same_however_it_was_saved(tmp_path, ask, encoding):
    answer = ask("Hello")
    prompts(tmp_path, 1)
    (tmp_path / "0001-model.reply.md").write_bytes("It’s a café\r\nmenu\r\n".encode(encoding))
    assert answer.result(60) == "It’s a café\nmenu\n"


def test_a_blank_or_unreadable_reply_is_waited_out(tmp_path, ask, caplog):
    answer = ask("Hello")
    prompts(tmp_path, 1)
    reply = tmp_path / "0001-model.reply.md"
    reply.write_text(" \n")
    time.sleep(0.3)
    reply.write_bytes(b"PK\0\0\0\3\4")
    until(lambda: "saved again" in caplog.text)
    reply.write_text("Text")
    assert answer.result(60) == "Text"


def test_a_growing_reply_is_read_whole(tmp_path, ask):
    answer = ask("Hello", settle_seconds=1.0)
    prompts(tmp_path, 1)
    with (tmp_path / "0001-model.reply.md").open("w") as reply:
        for digit in "12345":
            print(digit, end="", file=reply, flush=True)
            time.sleep(0.05)
    assert answer.result(60) == "12345"


def test_a_used_reply_or_one_to_another_prompt_is_never_taken(tmp_path, ask):
    first = ask("Same")
    prompts(tmp_path, 1)
    (tmp_path / "0001-model.reply.md").write_text("used")
    assert first.result(60) == "used"
    (tmp_path / "0002-model.prompt.md").write_text("Other")
    (tmp_path / "0002-model.reply.md").write_text("to another prompt")
    (tmp_path / "0003-model.reply.md").write_text("to no prompt")
    second = ask("Same")
    assert prompts(tmp_path, 3)[-1] == "0004-model.prompt.md"
    (tmp_path / "0004-model.reply.md").write_text("fresh")
    assert second.result(60) == "fresh"


def test_equal_prompts_from_threads_and_processes_get_a_reply_each(tmp_path, asker):
    processes = [asker(f"exchange/{tmp_path}", "Same", "Same") for _ in range(2)]
    assert prompts(tmp_path, 4) == [f"000{n}-model.prompt.md" for n in (1, 2, 3, 4)]
    for n in (4, 2, 3, 1):
        (tmp_path / f"000{n}-model.reply.md").write_text(str(n))
    replies = " ".join(process.communicate(timeout=60)[0] for process in processes)
    assert sorted(replies.split()) == ["1", "2", "3", "4"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_ends_and_its_prompts_are_picked_up(tmp_path, ask, asker, name):
    process = asker(f"exchange/{tmp_path}", "Same", "Same", "Queued")
    prompts(tmp_path, 2)
    process.send_signal(getattr(signal, name))
    assert process.wait(60) != 0
    (tmp_path / "0001-model.reply.md").write_text("since answered")
    assert ask("Same").result(60) == "since answered"
    pending = ask("Same")
    (tmp_path / "0002-model.reply.md").write_text("still pending")
    assert pending.result(60) == "still pending"
    assert len(prompts(tmp_path, 2)) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_also_ends_a_thread_that_waits_for_a_server(asker):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        process = asker(f"openai/m,url=http://127.0.0.1:{silent.getsockname()[1]}/v1", "Hello")
        with silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert process.wait(60) != 0


def test_a_file_is_no_exchange(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot use"):
        open_llm(f"exchange/{tmp_path / 'file'}")
