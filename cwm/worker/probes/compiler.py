"""Worker side of `cwm doctor`: show that Numba compiles and runs a function."""

import llvmlite.binding
import numba

from cwm.worker.calls.probes import DescribeCompiler
from cwm.worker.serve import answers


@answers
def describe(call: DescribeCompiler) -> str:
    if numba.njit(lambda number: number * number)(7) != 49:
        raise ArithmeticError("Compiled code gave a wrong result.")
    llvm = ".".join(map(str, llvmlite.binding.llvm_version_info))
    return f"Numba {numba.__version__}, LLVM {llvm}, for {llvmlite.binding.get_host_cpu_name()}"


def warm_up() -> None:
    describe(DescribeCompiler())
