"""Products written with CuTe."""

from corpus import Map

from cases.common import add, case, f32, ints, operands, summed


def cute_sm100(entry, blocks, m, n):
    a, b, c = operands("bf16", "kk", m, n, 5 * 64)
    args = [Map(a, (m // blocks, 64), 128), Map(b, (n // blocks, 64), 128), c, 5]
    return dict(entry=entry, grid=(blocks,), block=(128,), cluster=blocks, args=args)


for shape in [
    ("pair_m256", 2, 256, 96),
    ("pair_m128", 2, 128, 128),
    ("load_16x256b", 1, 128, 32),
    ("load_16x128b", 1, 64, 64),
    ("load_16x64b", 1, 64, 64),
]:
    add(
        f"sm100_cute_{shape[0]}", "sm100", "cute_sm100.cu", cute_sm100, *shape, arch=100
    )


def cute_layouts(entry, blocks, n):
    a, b, c = operands("bf16", "kk", 128 * blocks, n, 64)
    c.data = ints(128 * blocks, n, high=99, type=f32)
    c.expected += c.data
    return dict(
        entry=entry, grid=(blocks,), block=(128,), cluster=blocks, args=[a, b, c]
    )


for shape in [
    ("k_plain", 1, 72),
    ("k_32", 1, 40),
    ("mn_plain", 1, 24),
    ("mn_32", 1, 96),
    ("mn_64", 1, 96),
    ("upper_16x256b", 1, 24),
    ("upper_16x128b", 1, 32),
    ("pair_mn_128", 2, 128),
    ("pair_n_32", 2, 160),
    ("pair_n_64", 2, 192),
    ("multicast_commit", 2, 8),
]:
    name = f"sm100_cute_{shape[0]}"
    add(name, "sm100", "cute_layouts.cu", cute_layouts, *shape, arch=100)


@case("cuda", "cute_sm90.cu")
def cute_mma():
    args = [*operands("fp16", "kk", 128, 64, 192), 192]
    return dict(grid=(2, 1), block=(128,), args=args)


@case("cuda", "cute_sm90.cu")
def cute_wgmma():
    a, b, c = operands("fp16", "kk", 64, 128, 192)
    args = [Map(a, (64, 64), 128), Map(b, (64, 64), 128), c, 192]
    return dict(grid=(1, 2), block=(128,), args=args)


@case("cuda", "cute_roles.cu", lenient=True)
def cute_roles():
    a, b, c = operands("fp16", "kk", 128, 64, 3 * 5 * 64)
    maps = [Map(a, (64, 64), 128), Map(b, (32, 64), 128)]
    args = [*maps, summed(c.expected, f32), summed([3, 3]), 3 * 5 * 64]
    return dict(grid=(2, 1, 3), block=(256,), cluster=2, args=args)
