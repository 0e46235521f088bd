//===- HostOps.td - Internal ops of the host code -------------------------===//

#ifndef TILEDIALECT_IR_HOSTOPS_TD
#define TILEDIALECT_IR_HOSTOPS_TD

include "TileDialect/IR/TileAttrs.td"
include "TileDialect/IR/TileTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_RequireOp : Tile_InternalOp<"require", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Fails the call with a message unless a condition holds";
  let description = [{
    After a failure, later launches are skipped. In a kernel, which checks only
    what the host cannot, a failure is a trap.
  }];
  let arguments = (ins I1:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict";
}

def Tile_TensorMapOp : Tile_InternalOp<"tensor_map",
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

def Tile_LaunchKernelOp : Tile_InternalOp<"launch_kernel",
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
                       UnitAttr:$persistent,
                       UnitAttr:$dependent_launch);
  let assemblyFormat = [{
    $kernel `clusters` $clusters (`args` `(` $arguments^ `:` type($arguments) `)`)?
    attr-dict
  }];
}

def Tile_RepeatedOp : Tile_InternalOp<"repeated",
    [NoTerminator, NoRegionArguments, SingleBlock]> {
  let summary = "One of several launches that differ only in the values they use";
  let description = [{
    The first op of each `number` in a function runs its body. Each other has an
    empty one, and runs the same with its own `values` in place of that op's.
  }];
  let arguments = (ins I64Attr:$number, Variadic<AnyType>:$values);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $number (`(` $values^ `:` type($values) `)`)? $region attr-dict
  }];
}

def Tile_DeviceAllocOp : Tile_InternalOp<"device_alloc",
    [AttrSizedOperandSegments, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "`memref.alloc` in device memory, ordered on the stream";
  let description = [{
    With an `address`, it is a part of the workspace, and is never freed.
  }];
  let arguments = (ins Variadic<Index>:$dynamic_sizes, Optional<Index>:$address);
  let results = (outs Res<Tile_Global, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    `(` $dynamic_sizes `)` (`at` $address^)? attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_BorrowWorkspaceOp : Tile_InternalOp<"borrow_workspace",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "The address of device memory that the runtime keeps for calls";
  let arguments = (ins Index:$bytes);
  let results = (outs Index:$address);
  let assemblyFormat = "$bytes attr-dict";
}

def Tile_ReturnWorkspaceOp : Tile_InternalOp<"return_workspace",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Frees a workspace for what the stream does next";
  let arguments = (ins Index:$address);
  let assemblyFormat = "$address attr-dict";
}

def Tile_DeviceConstantOp : Tile_InternalOp<"device_constant",
    [AllTypesMatch<["source", "result"]>, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "The device's copy of a constant global, made once for a context";
  let description = "`source` is the host's own, and `name` is its symbol's.";
  let arguments = (ins AnyStaticShapeMemRef:$source, StrAttr:$name);
  let results = (outs Res<AnyStaticShapeMemRef, "", [MemAlloc]>:$result);
  let assemblyFormat = "$source `,` $name attr-dict `:` type($source)";
}

def Tile_DeviceFreeOp : Tile_InternalOp<"device_free",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "`memref.dealloc` of device memory, ordered on the stream";
  let arguments = (ins Arg<Tile_Global, "", [MemFree]>:$memref);
  let assemblyFormat = "$memref attr-dict `:` type($memref)";
}

def Tile_DeviceCopyOp : Tile_InternalOp<"device_copy",
    [AllRanksMatch<["source", "target"]>,
     AllElementTypesMatch<["source", "target"]>,
     MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "`memref.copy` with device memory, ordered on the stream";
  let description = [{
    With `wait`, one side is host memory, and the host waits for the stream.
  }];
  let arguments = (ins Tile_Global:$source, Tile_Global:$target, UnitAttr:$wait);
  let assemblyFormat = [{
    $source `,` $target attr-dict `:` type($source) `to` type($target)
  }];
}

def Tile_DeviceFillOp : Tile_InternalOp<"device_fill",
    [TypesMatchWith<"the value is an element", "target", "value",
       "::llvm::cast<::mlir::MemRefType>($_self).getElementType()">,
     MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "`linalg.fill` of device memory, ordered on the stream";
  let arguments = (ins AnyType:$value, Tile_Global:$target);
  let assemblyFormat = "$value `,` $target attr-dict `:` type($target)";
}

def Tile_SynchronizeOp : Tile_InternalOp<"synchronize",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Makes the host wait for the current stream";
  let assemblyFormat = "attr-dict";
}

#endif // TILEDIALECT_IR_HOSTOPS_TD
