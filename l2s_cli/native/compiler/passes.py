"""Which of numba's passes run: fewer than usual for our own kernels, and more checks for a user's function."""

from types import CodeType
from typing import Any

from numba.core import compiler, typed_passes, untyped_passes

from l2s_cli.native.compiler.checks.arithmetic import CheckedLowering
from l2s_cli.native.compiler.checks.refusals import RefuseDifferences

# These serve array expressions, `with` and numba's own inlining, none of which a kernel uses.
_NEEDLESS = {
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
}


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        needless = set(_NEEDLESS)
        if not any(isinstance(constant, CodeType) for constant in self.state.func_id.code.co_consts):
            needless.add(untyped_passes.InlineClosureLikes)
        manager.passes = [step for step in manager.passes if step[0] not in needless]
        manager.finalize()
        return [manager]


class TaskCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        manager.add_pass_after(RefuseDifferences, typed_passes.NopythonTypeInference)
        manager.add_pass_after(CheckedLowering, typed_passes.NativeLowering)
        manager.passes = [step for step in manager.passes if step[0] is not typed_passes.NativeLowering]
        manager.finalize()
        return [manager]
