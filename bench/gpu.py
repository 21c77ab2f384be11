"""On a CUDA device: a float32 product beside cuBLAS, and a stencil beside a copy.

Both kernels are scheduled by auto_schedule, and their results are checked before they are timed.
"""

import ctypes
import ctypes.util
import os

from ._measure import conclude, seconds  # isort: skip

import numpy as np

import polyloom as plm

PRODUCT_SIZE, STENCIL_SIZE = 4096, 512
TARGET = 0.8
BATCH, BATCHES = 10, 5


def seconds_on(device, enqueue):
    def batch():
        for _ in range(BATCH):
            enqueue()
        device.synchronize()

    batch()
    return min(seconds(batch) for _ in range(BATCHES)) / BATCH


def compiled(device, domain, statement, inputs):
    kernel = plm.add_dtypes(plm.make_kernel(domain, statement), {inputs: np.float32})
    kernel = plm.auto_schedule(kernel, device.target)
    return plm.compile(kernel, device.target, device=device, fast_math=True)


def require_success(status, function, _arguments):
    if status:
        raise RuntimeError(f"{function.__name__} gave the status {status}")


def library(name, *functions):
    loaded = ctypes.CDLL(name)
    for function in functions:
        getattr(loaded, function).errcheck = require_success
    return loaded


def cublas_product(device, a, b, c):
    """A function that enqueues c = a @ b on the default stream."""
    os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    driver = library("libcuda.so.1", "cuDeviceGet", "cuDevicePrimaryCtxRetain", "cuCtxSetCurrent")
    blas = library(
        ctypes.util.find_library("cublas") or "libcublas.so", "cublasCreate_v2", "cublasSgemm_v2"
    )
    number, context, handle = ctypes.c_int(), ctypes.c_void_p(), ctypes.c_void_p()
    driver.cuDeviceGet(ctypes.byref(number), device.index)
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), number)
    driver.cuCtxSetCurrent(context)
    blas.cublasCreate_v2(ctypes.byref(handle))
    n = a.shape[0]
    one, zero = (ctypes.pointer(ctypes.c_float(value)) for value in (1, 0))
    # cuBLAS reads by columns, so it sees the transposes and takes them in the other order.
    first, second, result = (ctypes.c_void_p(array.memory) for array in (b, a, c))
    return lambda: blas.cublasSgemm_v2(
        handle, 0, 0, n, n, n, one, first, n, second, n, zero, result, n
    )


def product_ratio(device, n, peer_product):
    domain = f"{{ [i, j, k] : 0 <= i, j, k < {n} }}"
    program = compiled(device, domain, "C[i, j] = sum(k, A[i, k] * B[k, j])", "A,B")
    # Sums of small integers are exact in any order.
    left, right = np.random.default_rng(0).integers(-8, 9, (2, n, n)).astype(np.float32)
    a, b, c = device.array(left), device.array(right), device.zeros((n, n), np.float32)
    expected, times = left @ right, []
    for enqueue in (lambda: program(A=a, B=b, C=c), peer_product(device, a, b, c)):
        c.set(0)
        enqueue()
        np.testing.assert_array_equal(c.get(), expected)
        times.append(seconds_on(device, enqueue))
    ours, theirs = (2 * n**3 / time / 1e9 for time in times)
    print(f"product of {n}^3: {ours:.0f} GFLOP/s, cuBLAS {theirs:.0f}")
    return ours / theirs


def stencil_ratio(device, n):
    program = compiled(
        device,
        f"{{ [i, j, k] : 1 <= i, j, k < {n - 1} }}",
        """out[i, j, k] = (u[i - 1, j, k] + u[i + 1, j, k] + u[i, j - 1, k] + u[i, j + 1, k]
                           + u[i, j, k - 1] + u[i, j, k + 1] - 6*u[i, j, k])""",
        "u",
    )
    values = np.random.default_rng(0).integers(-8, 9, (n, n, n), np.int8).astype(np.float32)
    u, twin = device.array(values), device.zeros(values.shape, np.float32)
    out = program(u=u)["out"]
    expected = sum(np.roll(values, step, axis) for step in (-1, 1) for axis in range(3))
    expected -= 6 * values
    np.testing.assert_array_equal(out.get()[1:, 1:, 1:], expected[1:-1, 1:-1, 1:-1])
    ours = 8 * (n - 2) ** 3 / seconds_on(device, lambda: program(u=u, out=out)) / 1e9
    theirs = 8 * n**3 / seconds_on(device, lambda: twin.set(u)) / 1e9
    print(f"stencil of {n}^3: {ours:.0f} GB/s, a copy {theirs:.0f}")
    return ours / theirs


def main():
    try:
        device = plm.open_device("cuda")
        device.synchronize()
    except plm.DeviceError as error:
        print(f"There is no CUDA device, so nothing was measured: {error}")
        return
    print(device.name)
    product = product_ratio(device, PRODUCT_SIZE, cublas_product)
    stencil = stencil_ratio(device, STENCIL_SIZE)
    conclude(
        f"product {product:.2f} of cuBLAS, stencil {stencil:.2f} of a copy (targets {TARGET})",
        min(product, stencil) >= TARGET,
    )


if __name__ == "__main__":
    main()
