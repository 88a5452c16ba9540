import errno
import shutil
from pathlib import Path

import pytest

from cwm.errors import InputError
from cwm.game.store import load_pack
from cwm.synthesis.output import claim
from cwm.synthesis.summary import Summary
from support import PACKS, small_pack, with_edit

OLD = small_pack("nim")
NEW = with_edit(OLD, "13", "15").with_files({"kernel.py": None})


def save(folder, pack, *, ok=True, finished=True, inputs=()):
    with claim(folder, inputs) as output:
        output.save(pack, Summary(format=1, ok=ok, finished=finished), [])
        return output


def test_a_folder_of_somebody_elses_files_is_refused_untouched(tmp_path):
    shutil.copytree(PACKS / "nim", tmp_path / "own")
    with pytest.raises(InputError, match="did not write"):
        save(tmp_path / "own", NEW, inputs=[tmp_path / "own/rules.md"])
    assert load_pack(tmp_path / "own").files == OLD.files
    assert not (tmp_path / "own/transcript").exists()


def test_the_folder_may_hold_the_rules_and_an_edit_during_the_run_survives(tmp_path):
    rules = tmp_path / "rules.md"
    rules.write_text(OLD.rules)
    with claim(tmp_path, [rules]) as output:
        rules.write_text("Edited meanwhile.")
        output.save(OLD, Summary(format=1), [])
    assert load_pack(tmp_path).rules == "Edited meanwhile."


def test_an_input_is_never_overwritten_by_generated_code(tmp_path):
    (tmp_path / "model.py").write_text("the referee")
    with pytest.raises(InputError, match="would be overwritten"):
        save(tmp_path, NEW, inputs=[tmp_path / "model.py"])


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with claim(tmp_path), pytest.raises(InputError, match="Another run"):
        save(tmp_path, NEW)
    save(tmp_path, NEW)


def test_a_finished_pack_gives_way_only_to_a_finished_good_one_and_is_kept(tmp_path):
    save(tmp_path, OLD)
    save(tmp_path, NEW, finished=False)
    save(tmp_path, NEW, ok=False)
    assert load_pack(tmp_path).files == OLD.files
    output = save(tmp_path, NEW)
    assert load_pack(tmp_path).files == NEW.files
    assert load_pack(output.backup).files == OLD.files


@pytest.mark.parametrize("room", range(11))
def test_a_full_disk_leaves_the_old_pack_whole(tmp_path, monkeypatch, room):
    save(tmp_path, OLD)
    write, writes = Path.write_bytes, iter(range(room))

    def filling(path, data):
        if next(writes, None) is None:
            write(path, data[:3])
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", filling)
    try:
        save(tmp_path, NEW)
    except OSError:
        assert load_pack(tmp_path).files == OLD.files
    else:
        assert room >= 10 and load_pack(tmp_path).files == NEW.files
