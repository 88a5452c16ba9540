import pytest

from cwm.runtime.kernels import check_kernel, check_value, trust_kernel
from support import small_pack, with_edit

NIM, KUHN = small_pack("nim"), small_pack("kuhn")


def test_a_faithful_kernel_passes():
    assert check_kernel(KUHN, steps=500).ok


@pytest.mark.parametrize(
    ("pack", "old", "new", "message"),
    [
        (NIM, "min(s[0], 3)", "3", "Not legal: ['take 2', 'take 3']"),
        (NIM, "rewards[s[1]] += 1.0", "rewards[s[1]] = 1.0", "added"),
        (NIM, "out[i] = i + 1", "out[i + 1] = i + 1", "IndexError"),
        (NIM, "s[0] -= a", "s[0] -= [a][0]", "cannot compile"),
        (NIM, "CONTRACT = 1", "CONTRACT = 2", "CONTRACT = 1"),
        (KUHN, "weights[count] = 1.0", "weights[count] = 1.0 + card", "probability"),
        (KUHN, "16 * s[seat]", "64 * s[1 - seat] + 16 * s[seat]", "cannot see"),
    ],
)
def test_a_planted_fault_is_named(pack, old, new, message):
    report = check_kernel(with_edit(pack, old, new, "kernel.py"), steps=500)
    assert message in report.message


def test_trust_is_for_the_exact_model_and_kernel():
    trusted = trust_kernel(NIM)
    assert trusted.tier == "compiled"
    assert with_edit(trusted, "13", "14").tier == "python"
    assert with_edit(trusted, "min(s[0], 3)", "2", "kernel.py").tier == "python"


def test_the_two_forms_of_a_value_function_must_agree():
    value = (
        "def value_function(state, player):\n    return 0.5\n"
        "def kernel_value(s, out):\n    out[0] = 0.5\n"
    )
    assert "kernel_value gives" in check_value(trust_kernel(NIM).with_files({"value.py": value}))
