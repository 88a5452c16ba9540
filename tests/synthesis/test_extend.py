"""`cwm extend`, and what becomes of features and networks when the code under them changes."""

import shutil

import pytest

from cwm.errors import InputError
from cwm.game.code import Part
from cwm.game.store import load_pack, save_pack
from cwm.llm.client import RateLimitError
from cwm.runtime.kernels import trust_kernel
from cwm.synthesis.extend import extend, prepare_for_training
from cwm.synthesis.repair import repair
from cwm.synthesis.summary import read_summary
from support import PACKS, small_pack
from support.cli import run_cwm
from support.synthesis import QUICK, Replier, edited, make, source

pytestmark = pytest.mark.usefixtures("no_compiled_search")

NIM, KERNEL = source("nim"), source("nim", "kernel.py")
FEATURES = """FEATURES = 32
MAX_ACTIVE = 1


def features(s, seat, out):
    out[0] = 2 * s[0] + (s[1] == seat)
    return 1
"""
OUT_OF_RANGE = edited(FEATURES, "= 32", "= 4")
OTHER = "# Another.\n" + FEATURES


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def nim(tmp_path):
    """A pack with a kernel, as a person might have typed it on Windows."""
    folder = tmp_path / "nim"
    save_pack(trust_kernel(small_pack("nim").with_part(Part.MODEL, NIM)), folder)
    (folder / "synthesis.json").write_text(
        '{"format": 1, "ok": true, "finished": true, "llm": "first", "calls": 2,'
        ' "calls_by_kind": {"kernel": 1, "model": 1}, "input_tokens": 5}'
    )
    for name in ("game.toml", "rules.md", "model.py"):
        text = "# Ours.\n" * (name == "game.toml") + (folder / name).read_text()
        (folder / name).write_text(text, newline="\r\n")
    return folder


@pytest.fixture
def trained(nim):
    (nim / "features.py").write_text(FEATURES)
    (nim / "network.safetensors").write_bytes(b"weights")
    return nim


def test_new_writes_features_after_the_kernel(tmp_path):
    llm = Replier(model=[NIM], kernel=[KERNEL], features=[FEATURES])
    assert make("nim", llm, tmp_path).summary.calls_by_kind["features"] == 1
    assert "def legal(s, out)" in llm.prompts["features"][0]
    assert load_pack(tmp_path).parts[Part.FEATURES] == FEATURES

    (tmp_path / "network.safetensors").write_bytes(b"weights")
    assert not make("nim", Replier(), tmp_path).retired_networks
    assert load_pack(tmp_path).network == b"weights"


@pytest.mark.parametrize("copy", [False, True])
def test_a_missing_part_is_added_and_every_other_byte_stays(nim, tmp_path, copy):
    (nim / "actions.json").write_text('{"format": 1, "actions": ["take 1"]}')
    before, out = files(nim), tmp_path / "copy" if copy else None
    llm = Replier(features=[OUT_OF_RANGE, FEATURES])
    result = extend(nim, llm=llm, out=out, **QUICK)
    assert result.ok and result.written == [Part.FEATURES] and result.backup is None
    after, summary = files(out or nim), read_summary(out or nim)
    assert after.pop("features.py") == FEATURES.encode()
    assert after | {"synthesis.json": b""} == before | {"synthesis.json": b""}
    assert summary.calls_by_kind == {"features": 2, "kernel": 1, "model": 1}
    assert (summary.calls, summary.input_tokens, summary.llm) == (4, 205, "first")
    assert (files(nim) == before) == copy


def test_a_failure_loses_nothing_and_a_rerun_goes_on_with_true_counts(trained):
    before = files(trained)
    with pytest.raises(RateLimitError):
        llm = Replier(features=[OUT_OF_RANGE, RateLimitError("wait")])
        extend(trained, llm=llm, parts=["features"], **QUICK)
    assert files(trained) == before

    failed = extend(trained, llm=Replier(), parts=["features"], max_calls=2, **QUICK)
    assert not failed.ok and failed.summary.calls == 4
    assert files(trained) | {"synthesis.json": b""} == before | {"synthesis.json": b""}

    llm = Replier(features=[OTHER])
    result = extend(trained, llm=llm, parts=["features"], **QUICK)
    assert result.ok and result.summary.calls == 5 and len(llm.prompts["features"]) == 1
    assert load_pack(trained).parts[Part.FEATURES] == OTHER and not load_pack(trained).networks
    assert (result.backup / "network.safetensors").read_bytes() == b"weights"

    again = extend(trained, llm=Replier(features=[FEATURES]), parts=["features"], **QUICK)
    assert again.pack.parts[Part.FEATURES] == FEATURES and again.summary.calls == 6


def test_training_gets_a_kernel_and_features_and_the_settings_keep_their_comments(tmp_path):
    folder = shutil.copytree(PACKS / "nim", tmp_path / "nim")
    (folder / "kernel.py").unlink()
    (folder / "game.toml").write_text("# Ours.\n" + (folder / "game.toml").read_text())
    llm = Replier(kernel=[KERNEL], features=[FEATURES])
    result = prepare_for_training(folder, llm=llm, transitions=200)
    assert result.ok and set(llm.prompts) == {"kernel", "features"}
    assert load_pack(folder).settings.kernel_checked == result.pack.kernel_digest
    assert (folder / "game.toml").read_text().startswith("# Ours.\n")
    assert prepare_for_training(folder).calls == 0  # and no LLM is looked for


def test_a_new_kernel_has_the_features_rewritten(trained):
    llm = Replier(kernel=["# Another.\n" + KERNEL], features=[OTHER])
    result = extend(trained, llm=llm, parts=["kernel"], **QUICK)
    assert "has changed since this file" in llm.prompts["features"][0]
    pack = load_pack(trained)
    assert result.ok and pack.parts[Part.FEATURES] == OTHER and not pack.networks


@pytest.mark.parametrize("changed", [False, True])
def test_a_repair_keeps_the_network_only_if_the_code_under_it_stays(trained, changed):
    llm = Replier(model=["# Another.\n" + NIM], features=[OTHER])
    truth, problems = str(PACKS / "nim/model.py"), ["Too plain."] * changed
    result = repair(trained, llm=llm, referee=truth, problems=problems, **QUICK)
    pack = load_pack(trained)
    assert result.ok and pack.parts[Part.FEATURES] == (OTHER if changed else FEATURES)
    assert pack.network == (None if changed else b"weights") and bool(llm.prompts) == changed
    assert result.retired_networks == changed
    assert not changed or (result.backup / "network.safetensors").exists()


def test_a_bundled_game_changes_in_place_only_by_its_path(nim, monkeypatch):
    monkeypatch.setattr("cwm.game.store.bundled_games", lambda: nim.parent)
    with pytest.raises(InputError, match="Add --out"):
        extend("nim", llm=Replier())
    monkeypatch.setattr("cwm.cli.extend.open_llm", lambda *_, **__: Replier(features=[FEATURES]))
    result = run_cwm("extend", nim, "--part", "features", "--json")
    assert result.exit_code == 0 and (result.json["ok"], result.json["calls"]) == (True, 3)
    assert (nim / "features.py").exists()


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("feature", "Did you mean 'features'"),
        ("model", "cwm repair"),
        ("inference", "hides nothing"),
    ],
)
def test_a_part_that_cannot_be_written_is_refused(nim, part, cause):
    with pytest.raises(InputError, match=cause):
        extend(nim, llm=Replier(), parts=[part])
    assert not (nim / "transcript").exists()
