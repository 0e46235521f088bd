"""Products written in Gluon. A `held` A lies in tensor memory."""

from cases.common import add, encode, f32, ints, operands, out


def multiply_add(type, blocks, m, store="32x32b", load="32x32b", held=False):
    a, b, d = operands(type, "kk", m, 128, 64)
    c = ints(m, 128, high=99, type=d.data.dtype)
    return dict(
        grid=(1,),
        args=[a, b, c, out(d.expected + c)],
        settings=dict(M=m, STORE=store, LOAD=load, HELD=held, num_ctas=blocks),
    )


for name, *form in [
    ("store_16x256b", "fp16", 1, 128, "16x256b", "32x32b"),
    ("store_16x128b", "fp16", 1, 128, "16x128b", "16x64b"),
    ("store_16x64b", "fp16", 1, 64, "16x64b", "16x256b"),
    ("pair_m256", "fp16", 2, 256, "32x32b", "16x128b"),
    ("pair_m128", "fp16", 2, 128),
    ("pair_tf32", "fp32", 2, 256),
    ("pair_e4m3", "fp8e4nv", 2, 256),
    ("pair_i8", "i8", 2, 256),
    ("pair_held", "bf16", 2, 256, "32x32b", "32x32b", True),
    ("held_bf16", "bf16", 1, 128, "16x128b", "16x256b", True),
    ("held_tf32", "fp32", 1, 128, "32x32b", "32x32b", True),
    ("held_e4m3", "fp8e4nv", 1, 128, "32x32b", "32x32b", True),
    ("held_i8", "i8", 1, 128, "32x32b", "32x32b", True),
]:
    add(f"sm100_gluon_{name}", "sm100", "gluon_sm100.py", multiply_add, *form, arch=100)


def two_products(a_type, b_type, m, n):
    a, b = ints(2 * m, 64), ints(n, 64, low=-4, high=2)
    c = ints(2 * m, n, high=99, type=f32)
    args = [encode(a, a_type), encode(b, b_type), c, out(a @ b.T + c, f32)]
    return dict(grid=(1,), args=args, settings=dict(M=m, N=n))


for name, *form in [
    ("held_upper", "bf16", "bf16", 64, 32),
    ("held_n8", "bf16", "bf16", 128, 8),
    ("held_e4m3_e5m2", "fp8e4nv", "fp8e5", 128, 16),
    ("held_e5m2_e4m3", "fp8e5", "fp8e4nv", 64, 16),
]:
    add(f"sm100_gluon_{name}", "sm100", "gluon_sm100.py", two_products, *form, arch=100)
