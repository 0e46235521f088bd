"""Products by wmma and mma, from nvcc."""

from cases.common import add, case, f16, ints, launch, operands


def wmma(entry, type, order, m, n, result=None):
    a, b, c = operands(type, order, 2 * m, 2 * n, 64, result)
    c.data = ints(2 * m, 2 * n, type=c.data.dtype)
    c.expected += 2 * c.data
    return launch(2, (32, 2), a, b, c, 64, entry=entry)


for form in [
    ("wmma_f16", "fp16", "kn", 16, 16),
    ("wmma_f16_sums", "fp16", "kk", 8, 32, f16),
    ("wmma_bf16", "bf16", "mk", 32, 8),
    ("wmma_tf32", "fp32", "mn", 16, 16),
    ("wmma_i8", "i8", "kk", 16, 16),
]:
    add(form[0], "cuda", "fragments.cu", wmma, *form)


@case("cuda", "fragments.cu")
def mma_movmatrix():
    return launch(1, 32, *operands("fp16", "kn", 16, 8, 16))
