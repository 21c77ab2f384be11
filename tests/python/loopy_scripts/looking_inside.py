"""What a script asks a kernel about itself."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

knl = lp.make_kernel(
    "{[i, j]: 0<=i<n and 0<=j<3}",
    """
    <> norm = sum(j, v[i, j]**2)  {id=norm}
    length[i] = sqrt(norm)  {id=root}
    debug[i] = norm  {id=debug}
    """,
    name="lengths",
    target=lp.CTarget(),
)
knl = lp.tag_instructions(lp.add_and_infer_dtypes(knl, {"v": np.float32}), "late", "id:root")
knl = lp.remove_unused_arguments(lp.remove_instructions(knl, {"debug"}))
kernel = knl["lengths"]
(header,) = lp.generate_header(knl)
results = [
    {arg.name: str(arg.dtype.numpy_dtype) for arg in kernel.args},
    [str(extent) for extent in kernel.arg_dict["v"].shape],
    {each.id: sorted(each.within_inames) for each in kernel.instructions},
    [each.id for each in lp.find_instructions(knl, "tag:late")],
    sorted(kernel.get_written_variables()),
    list(kernel.temporary_variables),
    str(header).startswith("void lengths("),
]
