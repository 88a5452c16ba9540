"""Pictures through both SDKs, the exchange and the transcript."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cwm.errors import InputError
from cwm.llm.client import (
    Message,
    Picture,
    PicturesRefusedError,
    ProviderError,
    SetupError,
    sees_pictures,
)
from cwm.llm.exchange import Exchange
from cwm.llm.prompt_files import prompt_files
from cwm.llm.providers import open_llm
from cwm.llm.transcript import Transcript
from support.llm import Answer, LLMServer, ScriptedLLM

BLOCKS = {
    "openai": {"type": "image_url", "image_url": {"url": "data:image/png;base64,YWJj"}},
    "anthropic": {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": "YWJj"},
    },
}


def shown(data=b"abc"):
    return [Message("user", "Read", (Picture("page-03.png", data, "image/png"),))]


@pytest.fixture(params=list(BLOCKS))
def provider(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", "dummy-key-for-the-tests-only")
    return request.param


def transcript(provider, server, folder):
    llm = open_llm(f"{provider}/tiny-vision,attempts=1", url=server.url(provider))
    return Transcript(llm, folder, max_calls=1)


def test_each_picture_is_sent_after_its_name_and_is_kept(provider, tmp_path):
    with LLMServer(Answer("Seen")) as server:
        for data in (b"abc", b"abc", b"other"):
            assert transcript(provider, server, tmp_path).ask("reading", shown(data)) == "Seen"
    assert len(server.requests) == 2
    assert server.requests[0]["body"]["messages"][0]["content"] == [
        {"type": "text", "text": "Picture page-03.png:"},
        BLOCKS[provider],
        {"type": "text", "text": "Read"},
    ]
    assert (tmp_path / "0001-reading.page-03.png").read_bytes() == b"abc"


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (400, "messages[0].content must be a string"),
        (404, "No endpoints found that support image input"),
        (413, ""),
        (500, "image input is not supported"),
    ],
)
def test_refused_pictures_cost_no_call_and_leave_no_files(provider, tmp_path, status, said):
    with LLMServer(Answer(said, status=status), Answer("Read blind")) as server:
        calls = transcript(provider, server, tmp_path)
        with pytest.raises(PicturesRefusedError):
            calls.ask("reading", shown())
        assert not list(tmp_path.iterdir())
        assert calls.ask("reading", "Read") == "Read blind"


@pytest.mark.parametrize(
    ("status", "said", "error"),
    [(400, "Your credit is too low", ProviderError), (404, "No tiny-vision here", SetupError)],
)
def test_other_failures_are_not_blamed_on_pictures(provider, tmp_path, status, said, error):
    with LLMServer(Answer(said, status=status)) as server, pytest.raises(error, match=said):
        transcript(provider, server, tmp_path).ask("reading", shown())


def test_an_llm_without_sight_is_sent_no_pictures(tmp_path):
    folder = tmp_path / "a,b"
    assert sees_pictures(open_llm(f"exchange/{folder}"))
    assert not sees_pictures(open_llm(f"exchange/{folder},pictures=false"))
    assert list(tmp_path.iterdir()) == [folder]
    assert not sees_pictures(open_llm("openai/m,url=http://127.0.0.1:1/v1,pictures=false"))
    with pytest.raises(InputError, match="pictures"):
        open_llm(f"exchange/{folder},pictures=maybe")
    with pytest.raises(PicturesRefusedError):
        Transcript(ScriptedLLM("Unseen"), tmp_path, max_calls=1).ask("reading", shown())


def test_an_exchange_takes_over_a_prompt_only_if_its_pictures_are_the_same(tmp_path):
    for name, content in prompt_files("0001-reading", shown()).items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "0001-reading.reply.md").write_text("First")
    exchange, prompt = Exchange(tmp_path, settle_seconds=0), tmp_path / "0002-reading.prompt.md"
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(exchange.complete, shown(b"other"), kind="reading")
        while not prompt.exists() and not answer.done():
            time.sleep(0.01)
        (tmp_path / "0002-reading.reply.md").write_text("Second")
        assert answer.result(60).text == "Second"
    assert "- 0002-reading.page-03.png\n" in prompt.read_text()
    assert (tmp_path / "0002-reading.page-03.png").read_bytes() == b"other"
    assert exchange.complete(shown(), kind="reading").text == "First"
