//===- HostOps.td - Internal ops of the host code -------------------------===//

#ifndef TILEDIALECT_IR_HOSTOPS_TD
#define TILEDIALECT_IR_HOSTOPS_TD

include "TileDialect/IR/TileAttrs.td"
include "TileDialect/IR/TileTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_RequireOp : Tile_Op<"require", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Fails the call with a message unless a condition holds";
  let description = "After a failure, later launches are skipped.";
  let arguments = (ins I1:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict";
}

def Tile_TensorMapOp : Tile_Op<"tensor_map",
    [AttrSizedOperandSegments, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Encodes a TMA tensor map";
  let description = [{
    Every list is innermost first, as the driver takes it. `strides` are in
    bytes and leave out the innermost dimension. `swizzle` is in bytes, or 0.
    Where `enabled` is false nothing is encoded, and the kernel ignores the map.

    With `im2col` (whose own lists are outermost first), `box` holds the
    channels and then the pixels of one copy.
  }];
  let arguments = (ins I1:$enabled, Index:$address, Variadic<Index>:$sizes,
                       Variadic<Index>:$strides, TypeAttr:$element_type,
                       DenseI64ArrayAttr:$box, I64Attr:$swizzle,
                       OptionalAttr<Tile_Im2colAttr>:$im2col);
  let results = (outs Tile_TensorMapType:$result);
  let assemblyFormat = [{
    $address `sizes` `[` $sizes `]` `strides` `[` $strides `]` `if` $enabled
    attr-dict
  }];
}

def Tile_LaunchKernelOp : Tile_Op<"launch_kernel",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Launches an outlined kernel on the current stream";
  let description = [{
    The grid is one-dimensional: `clusters` clusters of `cluster_size` blocks.
    A `persistent` kernel gets no more clusters than the device runs at once.
    With no clusters nothing is launched, and a grid of 2^31 blocks or more is a
    failure. Each argument is a scalar, or a tensor map that is passed by value.
  }];
  let arguments = (ins SymbolRefAttr:$kernel, Index:$clusters,
                       Variadic<AnyType>:$arguments, I64Attr:$threads,
                       I64Attr:$cluster_size, I64Attr:$shared_bytes,
                       UnitAttr:$persistent);
  let assemblyFormat = [{
    $kernel `clusters` $clusters (`args` `(` $arguments^ `:` type($arguments) `)`)?
    attr-dict
  }];
}

#endif // TILEDIALECT_IR_HOSTOPS_TD
