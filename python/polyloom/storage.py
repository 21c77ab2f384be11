"""Transformations of arrays and temporaries."""

from typing import Literal

from . import _core
from ._values import Names, as_address_space, as_choice, as_names
from .kernel import Kernel


def buffer_array(
    kernel: Kernel,
    var_name: str,
    buffer_inames: Names,
    init_expression: str | None = None,
    store_expression: str | Literal[False] | None = None,
    within: str | None = None,
    default_tag: str | None = None,
    temporary_scope: str | None = None,
    fetch_bounding_box: bool = False,
) -> Kernel:
    """Works on `var_name`_buf, a copy of the part of the array that `buffer_inames` sweep.

    With the expressions "0" and "base + buffer" the buffer gathers a sum. Exactly what is used gets
    loaded and what is written gets stored, so `fetch_bounding_box` and a `store_expression` of
    False change nothing.
    """
    return _core.buffer_array(
        kernel,
        var_name,
        as_names(buffer_inames, "buffer_inames"),
        init_expression,
        None if store_expression is False else store_expression,
        within,
        default_tag,
        as_address_space(temporary_scope, "temporary_scope"),
    )


def privatize_temporaries_with_inames(
    kernel: Kernel, privatizing_inames: Names, only_var_names: Names | None = None
) -> Kernel:
    """Gives the temporaries that are written in these loops an entry for each iteration."""
    return _core.privatize_temporaries_with_inames(
        kernel,
        as_names(privatizing_inames, "privatizing_inames"),
        None if only_var_names is None else as_names(only_var_names, "only_var_names"),
    )


def set_temporary_address_space(
    kernel: Kernel, temp_var_names: Names, address_space: str | None
) -> Kernel:
    """Puts temporaries in "private", "local" or "global" memory."""
    names = as_names(temp_var_names, "temp_var_names")
    return _core.set_temporary_address_space(kernel, names, as_address_space(address_space))


def tag_array_axes(kernel: Kernel, ary_names: Names, dim_tags: Names) -> Kernel:
    """Sets layouts with a tag for each axis: "c,c", "f,f", "N0,N2,N1" or "stride:n,stride:auto".

    N0 is the axis that varies fastest. "sep" makes an argument for each subscript of its axis.
    """
    return _core.tag_array_axes(
        kernel, as_names(ary_names, "ary_names"), as_names(dim_tags, "dim_tags")
    )


def split_array_axis(
    kernel: Kernel, array_names: Names, axis_nr: int, count: int, order: str = "C"
) -> Kernel:
    """Turns a[i] into a[i // count, i % count], or the other way round for the order "F"."""
    inner_first = as_choice(order, {"C": False, "F": True}, "order")
    return _core.split_array_axis(
        kernel, as_names(array_names, "array_names"), axis_nr, count, inner_first
    )


def rename_argument(
    kernel: Kernel, old_name: str, new_name: str, existing_ok: bool = False
) -> Kernel:
    """Renames an argument. With `existing_ok`, two that are alike and only read become one."""
    return _core.rename_argument(kernel, old_name, new_name, existing_ok)


def assume_collision_free(kernel: Kernel, arrays: Names) -> Kernel:
    """Vouches that no two iterations reach one element of these arrays through an index array.

    Nothing checks this, and where it is false the answer may be wrong.
    """
    return _core.assume_collision_free(kernel, as_names(arrays, "arrays"))
