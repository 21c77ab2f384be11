"""PyOP2's loop over the mesh, with one cell in each lane of a vector.

The loop that PyOP2 writes packs a cell's data, calls the kernel and unpacks the result. Here it
runs three times over a few cells, with another macro in place of the call: to count the cells, to
collect their packed data, and to unpack what the batched kernel has made of that. The C compiler
drops what a pass does not use. So every kind of mesh, map and matrix stays PyOP2's business.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from .. import _core
from ..combine import to_batched
from ..kernel import Kernel
from ..loops import tag_inames
from .source import Source, generate_source

_CELLS_PER_BATCH = 16
_INAME = "batch_cell"

_RUN = """
enum {{ PLM_COUNT, PLM_COLLECT, PLM_UNPACK }};
struct plm_batch {{ int64_t count, room; {members} }};

#undef PLM_CELLS
#define PLM_CELLS plm_batch->count
static void plm_run_batch(struct plm_batch *plm_batch)
{{
  {kernel}({arrays});
}}

#undef {kernel}
#define {kernel}({parameters}) {{ \\
  const int64_t plm_cell = plm_batch->count++; \\
  if (plm_pass == PLM_COLLECT) {{ {collect} }} \\
  if (plm_pass != PLM_UNPACK) continue; \\
  for (int64_t plm_at = 0; plm_at < {size}; ++plm_at) \\
    (plm_0)[plm_at] += plm_batch->plm_array0[{size} * plm_cell + plm_at]; }}

static inline __attribute__((always_inline)) void
plm_walk(const int plm_pass, struct plm_batch *plm_batch, """

_WRAPPER = """
void {wrapper}(PetscInt start, PetscInt end, {parameters})
{{
  struct plm_batch batch = {{0}};
  for (PetscInt first = start, last = start; first < end; first = last) {{
    for (batch.count = 0; last < end && batch.count < {cells}; ++last)
      plm_walk(PLM_COUNT, &batch, last, last + 1, {arguments});
    if (batch.count > batch.room) {{
      batch.room = 2 * batch.count;
      {allocate}
    }}
    batch.count = 0;
    plm_walk(PLM_COLLECT, &batch, first, last, {arguments});
    plm_run_batch(&batch);
    batch.count = 0;
    plm_walk(PLM_UNPACK, &batch, first, last, {arguments});
  }}
  {free}
}}
"""


class BatchedSource(Source):
    """In a loop that knows nothing of batches, it takes one cell at a time."""


def lanes_pay(batched: Kernel) -> bool:
    _, steps = _core.auto_schedule(batched, "c", 0)
    return any(f'"{_INAME}' in step and 'vec"' in step for step in steps.splitlines())


def generate_batched_source(kernel: Kernel, arrays: Sequence[Any]) -> Source | None:
    """None if one cell at a time is as fast."""
    batched = to_batched(kernel, "cell_count", [array.name for array in arrays], _INAME)
    if not lanes_pay(batched):
        return None
    plain = generate_source(tag_inames(batched, {_INAME: "vec"}), arrays, count="PLM_CELLS")
    source = BatchedSource(f"#define PLM_CELLS 1\n{plain}")
    source.signature = plain.signature
    return source


def _c_type(array: Any) -> str:
    dtype = array.dtype.numpy_dtype
    return "PetscScalar" if dtype.kind in "fc" else f"{dtype.name}_t"


def _passes(kernel: str, arrays: Sequence[Any]) -> str:
    """What replaces the start of the wrapper's definition. The first array is the result."""
    sizes = [int(prod(array.shape)) for array in arrays]
    slots = [f"plm_batch->plm_array{n} + {size} * plm_cell" for n, size in enumerate(sizes)]
    lengths = [f"{size} * sizeof *plm_batch->plm_array{n}" for n, size in enumerate(sizes)]
    collect = [f"memset({slots[0]}, 0, {lengths[0]});"]
    collect += [f"memcpy({slots[n]}, plm_{n}, {lengths[n]});" for n in range(1, len(arrays))]
    return _RUN.format(
        kernel=kernel,
        members=" ".join(f"{_c_type(array)} *plm_array{n};" for n, array in enumerate(arrays)),
        arrays=", ".join(f"plm_batch->plm_array{n}" for n in range(len(arrays))),
        parameters=", ".join(f"plm_{n}" for n in range(len(arrays))),
        collect=" ".join(collect),
        size=sizes[0],
    )


def _wrapper(name: str, pointers: int, arrays: Sequence[Any]) -> str:
    def for_each_array(call: str) -> str:
        calls = (call.format(n=n, size=int(prod(array.shape))) for n, array in enumerate(arrays))
        return " ".join(f"PetscCallAbort(PETSC_COMM_SELF, {call});" for call in calls)

    free = for_each_array("PetscFree(batch.plm_array{n})")
    allocate = for_each_array("PetscMalloc1({size} * batch.room, &batch.plm_array{n})")
    return _WRAPPER.format(
        wrapper=name,
        parameters=", ".join(f"void *pointer{n}" for n in range(pointers)),
        arguments=", ".join(f"pointer{n}" for n in range(pointers)),
        cells=_CELLS_PER_BATCH,
        allocate=f"{free}\n      {allocate}",
        free=free,
    )


def batching(generate: Callable[[Any, Any], str]) -> Callable[[Any, Any], str]:
    """Wraps the function that gives the C text of PyOP2's loop."""

    def generate_in_batches(loop: Any, comm: Any) -> str:
        text, local = generate(loop, comm), loop.local_kernel
        front, start, definition = text.rpartition(f"void {loop.name}(")
        if not isinstance(local.code, BatchedSource) or not start:
            return text
        arrays = local.code.signature.args
        # The declaration would clash with the new wrapper's.
        front = "\n".join(line for line in front.split("\n") if not line.startswith(start))
        wrapper = _wrapper(loop.name, len(loop.argtypes) - 2, arrays)
        return front + _passes(local.name, arrays) + definition + wrapper

    return generate_in_batches
