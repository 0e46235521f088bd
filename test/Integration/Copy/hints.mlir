// Each instruction but cp.async carries its op's hint to L2, and moves the same values.
// DEFINE: %{check} = %check %s --integers --arg 60x64 --arg 60x64 --arg 1024 --arg 1024 --arg 60x64
// RUN: %{check}
// RUN: %{check} --arch sm_80
// RUN: tile-compile %s | FileCheck %s
// RUN: tile-compile %s --arch sm_80 2>&1 | FileCheck %s --check-prefix=AMPERE \
// RUN:   --implicit-check-not=shared.global.L2
// RUN: %if ptxas %{ tile-compile %s -o %t.cubin && tile-compile %s --arch sm_80 -o %t.cubin %}

// CHECK: createpolicy.fractional.L2::evict_last.b64 [[LAST:%rd[0-9]+]];
// CHECK: cp.async.bulk.tensor.2d.shared::cluster.global{{.*}}L2::cache_hint {{.*}}, [[LAST]];
// CHECK: createpolicy.fractional.L2::evict_first.b64 [[FIRST:%rd[0-9]+]];
// CHECK: cp.async.bulk.tensor.2d.global.shared::cta{{.*}}L2::cache_hint {{.*}}, [[FIRST]];
// CHECK: cp.async.bulk.shared::cluster.global{{.*}}L2::cache_hint
// CHECK: cp.async.bulk.global.shared::cta{{.*}}L2::cache_hint
// CHECK: ld.global.nc.L2::cache_hint
// CHECK: red.global.add.noftz.L2::cache_hint.bf16

// AMPERE: remark: 'evict' went unused
// AMPERE: cp.async.cg.shared.global [
// AMPERE: st.global.L2::cache_hint
// AMPERE: atom.global.cas.b16

!matrix = memref<?x64xbf16>
func.func @hints(%A: !matrix, %B: !matrix, %X: memref<1024xf32>, %Y: memref<1024xf32>, %Sums: !matrix) {
  tile.launch {
    %a = tile.alloc : !tile.shared<64x64xbf16>
    tile.copy %A[0, 0], %a {evict = "last"} : !matrix to !tile.shared<64x64xbf16>
    tile.copy %a, %B[0, 0] {evict = "first"} : !tile.shared<64x64xbf16> to !matrix
  }
  tile.launch {
    %x = tile.alloc : !tile.shared<1024xf32>
    tile.copy %X[0], %x {evict = "first"} : memref<1024xf32> to !tile.shared<1024xf32>
    tile.copy %x, %Y[0] {evict = "last"} : !tile.shared<1024xf32> to memref<1024xf32>
  }
  tile.launch (%i) to (3) step (1) {
    %a = tile.load %A[0, 0] {evict = "last"} : !matrix to tensor<64x64xbf16>
    tile.store %a, %Sums[0, 0] {add, evict = "last"} : tensor<64x64xbf16> to !matrix
  }
  return
}
