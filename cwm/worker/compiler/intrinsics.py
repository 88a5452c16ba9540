"""Machine-level pieces for compiled code: bit tricks, random numbers and stack arrays."""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable
from numba.np.arrayobj import populate_array

from cwm.worker.compiler import bits

# Without reference counting nothing can allocate, and bounds checks cost little.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE = OPTIONS | {"forceinline": True}

_I64 = ir.IntType(64)
_DEFINED_AT_ZERO = ir.IntType(1)(0)
_GOLDEN, _SCRAMBLE = bits.signed(bits.GOLDEN), bits.signed(bits.SCRAMBLE)


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    def typer(context: Any, x: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, *args)

    return intrinsic(typer)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typer(context: Any, x: Any, n: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _, builder, __, args: emit(builder, *args)

    return intrinsic(typer)


def _emit_sum(builder: Any, key: Any, x: Any) -> Any:
    return builder.add(builder.add(builder.mul(key, _I64(_GOLDEN)), x), _I64(_GOLDEN))


def _emit_fold(builder: Any, key: Any, x: Any) -> Any:
    z = _emit_sum(builder, key, x)
    return builder.xor(z, builder.lshr(z, _I64(32)))


def _emit_mix(builder: Any, key: Any, x: Any) -> Any:
    z = _emit_sum(builder, key, x)
    for _ in range(2):
        z = builder.mul(z, _I64(_SCRAMBLE))
        z = builder.xor(z, builder.lshr(z, _I64(32)))
    return z


def _emit_nth_bit(builder: Any, x: Any, n: Any) -> Any:
    kind = ir.FunctionType(_I64, [_I64, _I64])
    deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
    bit = builder.shl(_I64(1), builder.and_(n, _I64(63)))
    return builder.cttz(builder.call(deposit, [bit, x]), _DEFINED_AT_ZERO)


_popcount = _unary(lambda builder, x: builder.ctpop(x))
_ctz = _unary(lambda builder, x: builder.cttz(x, _DEFINED_AT_ZERO))
_top_bit = _unary(lambda builder, x: builder.sub(_I64(63), builder.ctlz(x, _DEFINED_AT_ZERO)))
_shift_right = _binary(lambda builder, x, n: builder.lshr(x, builder.and_(n, _I64(63))))
_wrapping_add = _binary(lambda builder, x, n: builder.add(x, n))
_mix = _binary(_emit_mix)
_fold = _binary(_emit_fold)
_nth_bit = _binary(_emit_nth_bit)


def _nth_bit_by_loop(x: int, n: int) -> int:
    for _ in range(n):
        x &= x - 1
    return bits.ctz(x)


def _implement(function: Callable[..., int], compiled: Callable[..., Any]) -> None:
    overload(function, jit_options=INLINE, strict=False)(lambda *_: compiled)


_implement(bits.popcount, lambda x: _popcount(x))
_implement(bits.ctz, lambda x: _ctz(x))
_implement(bits.top_bit, lambda x: _top_bit(x))
_implement(bits.shift_right, lambda x, n: _shift_right(x, n))
_implement(bits.mix, lambda key, x: _mix(key, x))
_implement(bits.fold, lambda key, x: _fold(key, x))
_implement(bits.below, bits.below)
_HAS_DEPOSIT = binding.get_host_cpu_features().get("bmi2")
_implement(bits.nth_bit, (lambda x, n: _nth_bit(x, n)) if _HAS_DEPOSIT else _nth_bit_by_loop)

inline: Callable[[Any], Any] = register_jitable(**INLINE)
outline: Callable[[Any], Any] = register_jitable(**OPTIONS)  # for what is big and used often


@inline
def random_bits(rng: Any) -> int:
    """62 random bits from a counter in `rng[0]`."""
    rng[0] = _wrapping_add(rng[0], 1)
    return bits.shift_right(bits.mix(rng[0], 0), 2)


@inline
def uniform(rng: Any) -> float:
    """A number from 0 up to 1."""
    point: float = (random_bits(rng) >> 9) * 2.0**-53
    return point


def stack_array(dtype: Any, size: int) -> Any:
    """A function that makes an uninitialised array in its caller's frame.

    The compiler then knows the size, which removes most bounds checks, and that nothing else
    points to the array, which lets a small state live in registers.
    """
    kind = types.Array(dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = context.get_data_type(dtype)
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(element, size))
        array = context.make_array(kind)(context, builder)
        width = _I64(context.get_abi_sizeof(element))
        data = builder.bitcast(memory, element.as_pointer())
        populate_array(array, data, [_I64(size)], [width], width, meminfo=None)
        return array._getvalue()

    def typer(context: Any) -> Any:
        return kind(), emit

    return intrinsic(typer)
