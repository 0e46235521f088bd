// Along either dimension, within lanes and across warps and warpgroups.
// RUN: %expand %s M=64 N=64 T=f32 KIND=add THREADS=128 | %check - --integers
// RUN: %expand %s M=4 N=1024 T=f32 KIND=max THREADS=256 | %check - --integers
// RUN: %expand %s M=128 N=8 T=i32 KIND=min THREADS=384 | %check - --integers
// RUN: %expand %s M=7 N=33 T=i32 KIND=add THREADS=32 | %check - --integers
// RUN: %expand %s M=16 N=48 T=bf16 KIND=max THREADS=64 | %check - --integers
// RUN: %expand %s M=32 N=32 T=i8 KIND=min THREADS=128 | %check - --integers
// RUN: %expand %s M=8 N=40 T=f64 KIND=add THREADS=96 | %check - --integers

!global = memref<${M}x${N}x$T>
!tile = tensor<${M}x${N}x$T>
func.func @reductions(%A: !global, %Rows: !global, %Columns: memref<${N}x$T>,
                      %Flipped: memref<${N}x${M}x$T>) {
  tile.launch attributes {threads = $THREADS} {
    %x = tile.load %A[0, 0] : !global to !tile
    %rows = tile.reduce $KIND %x dim 1 : !tile to tensor<${M}x$T>
    %columns = tile.reduce $KIND %x dim 0 : !tile to tensor<${N}x$T>
    %all = tile.broadcast %rows dim 1 : tensor<${M}x$T> to !tile
    %flipped = tile.transpose %x [1, 0] : !tile to tensor<${N}x${M}x$T>
    tile.store %all, %Rows[0, 0] : !tile to !global
    tile.store %columns, %Columns[0] : tensor<${N}x$T> to memref<${N}x$T>
    tile.store %flipped, %Flipped[0, 0] : tensor<${N}x${M}x$T> to memref<${N}x${M}x$T>
  }
  return
}
