import json
import subprocess
import sys

#: In a process of its own, where nothing else has called a kernel.
PROGRAM = """
import contextlib, importlib, json, sys, warnings
from numba.core.dispatcher import Dispatcher
from plotsignal.arrays import PACKAGE
from plotsignal.settings import Settings
from plotsignal.rehearsal import rehearse
from benchmarks import numerics

rehearse(Settings())
heavy = sorted({"matplotlib", "pandas", "polars", "scipy.stats"} & set(sys.modules))
sources = [path for path in PACKAGE.rglob("*.py") if "kernel" in path.read_text()]
names = [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in sources]
modules = [importlib.import_module(name.removesuffix(".__init__")) for name in names]
kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
compiled = {kernel: len(kernel.signatures) for kernel in kernels}

# A kernel that only other kernels call is compiled into them.
reached = [kernel for kernel in kernels if compiled[kernel]]
for caller in reached:
    scope, used = caller.py_func.__globals__, caller.py_func.__code__.co_names
    scopes = [scope, *(vars(scope[name]) for name in used if isinstance(scope.get(name), type(json)))]
    found = [inner.get(name) for inner in scopes for name in used]
    reached += [callee for callee in found if isinstance(callee, Dispatcher) and callee not in reached]

warnings.simplefilter("ignore")
app = numerics.raising_app()
for seed in range(300):
    with contextlib.suppress(Exception):  # test_numerics.py judges the answers.
        numerics.check(app, seed)
late = [f"{kernel.__name__}{types}" for kernel in reached for types in kernel.signatures[compiled[kernel] :]]
left_out = [f"{kernel.__module__}.{kernel.__name__}" for kernel in kernels - set(reached)]
print(json.dumps({"count": len(kernels), "left out": left_out, "late": late, "imported": heavy}))
"""


def test_the_rehearsal_compiles_every_kernel_for_the_types_that_requests_bring():
    run = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-2000:]
    report = json.loads(run.stdout)
    assert report.pop("count") > 30
    assert report == {"left out": [], "late": [], "imported": []}, "Add a request that reaches these to rehearsal.py."
