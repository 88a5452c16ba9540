"""A seccomp filter that allows the system calls of pure computation, and refuses all others."""

import ctypes
import errno
import os
import struct
import sys

from cwm_sandbox import libc
from cwm_sandbox.errors import ConfinementError
from cwm_sandbox.syscalls import ARCHITECTURES, GUARDED, HARMLESS

# Classic BPF: operations, offsets into the kernel's `seccomp_data`, and verdicts.
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_ALLOW, _KILL, _ERRNO = 0x7FFF0000, 0x80000000, 0x00050000

_SET_MODE_FILTER, _ALL_THREADS = 1, 1
_CLONE_THREAD = 0x10000
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_ALLOCATOR_ADVICE = (4, 8, 14, 15)  # MADV_DONTNEED, _FREE, _HUGEPAGE and _NOHUGEPAGE
_DESCRIPTOR_FLAGS = (1, 2, 3)  # fcntl's F_GETFD, F_SETFD and F_GETFL
_CLOSE_ON_EXEC = 0x5451  # ioctl's FIOCLEX

Code = list[bytes]


def restrict(*, allow_reading: bool) -> None:
    """Filter every thread of this process. Unless `allow_reading`, no file can be opened."""
    machine = os.uname().machine
    if machine not in ARCHITECTURES or sys.maxsize < 2**32:
        raise ConfinementError("The sandbox needs a 64-bit Python on x86-64 or ARM64.")
    column, audit_code, seccomp = ARCHITECTURES[machine]
    code = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, audit_code, yes=1), _step(_RETURN, _KILL)]
    code.append(_step(_LOAD, _NUMBER))
    for name, rule in _rules(allow_reading).items():
        if (number := (HARMLESS.get(name) or GUARDED[name])[column]) is not None:
            code += [_step(_IF_EQUAL, number, no=len(rule)), *rule]
    code.append(_refuse())
    program = ctypes.create_string_buffer(b"".join(code))
    header = struct.pack("HP", len(code), ctypes.addressof(program))
    try:
        libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
        libc.syscall(seccomp, _SET_MODE_FILTER, _ALL_THREADS, header)
    except OSError as error:
        raise ConfinementError(f"The kernel refused a seccomp filter: {error.strerror}.") from error


def _rules(allow_reading: bool) -> dict[str, Code]:
    allow = _step(_RETURN, _ALLOW)
    rules = {name: [allow] for name in HARMLESS}
    rules["clone"] = [_argument(0), _step(_IF_ANY_BIT, _CLONE_THREAD, no=1), allow, _refuse()]
    # A filter cannot see clone3's flags. Told that it doesn't exist, the C library uses clone.
    rules["clone3"] = [_refuse(errno.ENOSYS)]
    rules["kill"] = rules["tgkill"] = _only(0, os.getpid())
    rules["madvise"] = _only(2, *_ALLOCATOR_ADVICE)
    rules["fcntl"] = _only(1, *_DESCRIPTOR_FLAGS)
    rules["ioctl"] = _only(1, _CLOSE_ON_EXEC)
    if allow_reading:
        for name, flags in (("open", 1), ("openat", 2)):
            rules[name] = [_argument(flags), _step(_IF_ANY_BIT, _WRITING, yes=1), allow, _refuse()]
    return rules


def _only(index: int, *values: int) -> Code:
    """Allow a call if its 32-bit argument at `index` is one of `values`."""
    tests = [_step(_IF_EQUAL, value, yes=len(values) - i) for i, value in enumerate(values)]
    return [_argument(index), *tests, _refuse(), _step(_RETURN, _ALLOW)]


def _argument(index: int) -> bytes:
    return _step(_LOAD, _ARGUMENTS + 8 * index)


def _refuse(code: int = errno.EPERM) -> bytes:
    return _step(_RETURN, _ERRNO | code)


def _step(operation: int, operand: int, *, yes: int = 0, no: int = 0) -> bytes:
    """One instruction. A test skips `yes` or `no` instructions."""
    return struct.pack("HBBI", operation, yes, no, operand)
