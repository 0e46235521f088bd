//===- MemoryOps.td - Shared tiles, copies, loads and stores --------------===//

#ifndef TILEDIALECT_IR_MEMORYOPS_TD
#define TILEDIALECT_IR_MEMORYOPS_TD

include "TileDialect/IR/TileAttrs.td"
include "TileDialect/IR/TileInterfaces.td"
include "TileDialect/IR/TileTypes.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def Tile_AllocOp : Tile_Op<"alloc"> {
  let summary = "A shared tile with undefined contents";
  let description = [{
    ```mlir
    %a = tile.alloc : !tile.shared<128x64xf16>
    ```
  }];
  let results = (outs Res<Tile_SharedType, "", [MemAlloc]>:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Tile_SliceOp : Tile_Op<"slice", [Pure, ViewLikeOpInterface]> {
  let summary = "A view of part of a shared tile";
  let description = [{
    It takes one offset for each dimension of the source. As with a window, the
    result covers the trailing dimensions. Unlike a window, it must lie inside
    its source.

    ```mlir
    %low = tile.slice %a[64, 0] : !tile.shared<128x64xf16> to !tile.shared<64x64xf16>
    ```
  }];
  let arguments = (ins Tile_SharedType:$source, Variadic<Index>:$offsets,
                       DenseI64ArrayAttr:$static_offsets);
  let results = (outs Tile_SharedType:$result);
  let builders = [OpBuilder<(ins "::llvm::ArrayRef<int64_t>":$shape,
      "::mlir::Value":$source,
      "::llvm::ArrayRef<::mlir::OpFoldResult>":$offsets)>];
  let assemblyFormat = [{
    $source `` custom<DynamicIndexList>($offsets, $static_offsets) attr-dict
    `:` qualified(type($source)) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getSource(); }
    ::llvm::SmallVector<::mlir::OpFoldResult> getMixedOffsets() {
      return getMixedValues(getStaticOffsets(), getOffsets(), getContext());
    }
  }];
}

def Tile_CopyOp : Tile_Op<"copy",
    [AttrSizedOperandSegments, Tile_WindowOpInterface, Tile_Layouts<["getMainTile", "getNativeLayout"]>]> {
  let summary = "Copies a tile from global to shared memory, or back";
  let description = [{
    The compiler picks the instruction, and places every barrier, fence and wait.

    ```mlir
    tile.copy %A[%m, %k], %a : memref<?x?xf16> to !tile.shared<128x64xf16>
    tile.copy %a, %B[%m, 0] until [%end, 64] : !tile.shared<128x64xf16> to memref<?x64xf16>
    ```

    `rows` gathers or scatters as in `tile.load` and `tile.store`. A row may be a
    whole page of a cache:

    ```mlir
    tile.copy %X[0, %k] rows(%ids : tensor<128xi32>), %a : memref<?x?xf16> to !tile.shared<128x64xf16>
    tile.copy %K[0, 0, 0] rows(%pages : tensor<4xi32>), %k : memref<?x16x64xf16> to !tile.shared<4x16x64xf16>
    ```

    With `im2col`, it gathers convolution windows from an image whose dimensions
    are batch, one to three spatial ones, and channels. The offsets are then the
    first output pixel (counted row-major through the whole batch), the filter
    tap in each spatial dimension, and the first channel. Row `i` of the tile is
    what that tap sees from output pixel `first + i`; padding, and pixels
    outside the batch, read as zero. A tap must lie inside the filter.

    ```mlir
    tile.copy %X[%pixel, %r, %s, %c], %a {im2col = #tile.im2col<filter = [3, 3],
        strides = [1, 1], dilations = [1, 1], low = [1, 1], high = [1, 1]>}
        : memref<32x56x56x256xf16> to !tile.shared<128x64xf16>
    ```
  }];
  let arguments = !con(
    (ins Arg<AnyTypeOf<[Tile_Global, Tile_SharedType]>, "", [MemRead]>:$source,
         Arg<AnyTypeOf<[Tile_Global, Tile_SharedType]>, "", [MemWrite]>:$target),
    Tile_GatherArguments, (ins OptionalAttr<Tile_Im2colAttr>:$im2col));
  let builders = [OpBuilder<(ins "::mlir::Value":$source, "::mlir::Value":$target,
      "::llvm::ArrayRef<::mlir::OpFoldResult>":$offsets,
      CArg<"::llvm::ArrayRef<::mlir::OpFoldResult>", "{}">:$edges)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    bool isStore() { return ::llvm::isa<SharedType>(getSource().getType()); }
    ::mlir::Value getMemory() { return isStore() ? getTarget() : getSource(); }
    ::mlir::Value getMovedTile() { return isStore() ? getSource() : getTarget(); }
    ::mlir::Value getRowIndices() { return findRows(getOffsets()); }
  }];
}

def Tile_LoadOp : Tile_Op<"load",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     Tile_Layouts<["inferOperandLayout"]>]> {
  let summary = "Loads a tile from global or shared memory into registers";
  let description = [{
    `pad` replaces the zero that elements past an edge read as. With `rows`, the
    tile's first dimension is gathered: its row `i` comes from that dimension's
    offset plus `rows[i]`, a signed integer.

    ```mlir
    %s = tile.load %a : !tile.shared<32x64xf32> to tensor<32x64xf32>
    %x = tile.load %X[%r, 0] until [%end, 64] pad %one : memref<?x64xf32> to tensor<32x64xf32>
    %e = tile.load %Table[0, 0] rows(%ids : tensor<32xi32>) : memref<?x64xf32> to tensor<32x64xf32>
    ```
  }];
  let arguments = !con(
    (ins Arg<AnyTypeOf<[Tile_Global, Tile_SharedType]>, "", [MemRead]>:$memory),
    Tile_WindowArguments,
    (ins Optional<Tile_Registers>:$rows, Optional<AnyType>:$pad));
  let results = (outs Tile_Registers:$result);
  let builders = [OpBuilder<(ins "::mlir::Type":$type, "::mlir::Value":$memory,
      CArg<"::llvm::ArrayRef<::mlir::OpFoldResult>", "{}">:$offsets,
      CArg<"::llvm::ArrayRef<::mlir::OpFoldResult>", "{}">:$edges,
      CArg<"::mlir::Value", "{}">:$pad)>];
  let assemblyFormat = !strconcat("$memory", Tile_WindowFormat, [{
    (`rows` `(` $rows^ `:` type($rows) `)`)? (`pad` $pad^)? attr-dict
    `:` type($memory) `to` type($result)
    `` custom<PadType>(ref($pad), ref(type($result)), type($pad))
  }]);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    bool isStore() { return false; }
    ::mlir::Value getMovedTile() { return getResult(); }
    ::mlir::Value getRowIndices() { return getRows(); }
  }];
}

def Tile_StoreOp : Tile_Op<"store",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
     Tile_Layouts<["getMainTile", "inferOperandLayout"]>]> {
  let summary = "Stores a register tile to global or shared memory";
  let description = [{
    With `{add}`, it adds to global memory atomically. `rows` scatters as it
    gathers in `tile.load`; without `{add}`, no row may be named twice.

    ```mlir
    tile.store %t, %a : tensor<32x64xf32> to !tile.shared<32x64xf32>
    tile.store %t, %Sums[0, 0] {add} : tensor<32x64xf32> to memref<32x64xf32>
    ```
  }];
  let arguments = !con(
    (ins Tile_Registers:$value,
         AnyTypeOf<[Tile_Global, Tile_SharedType]>:$memory),
    Tile_WindowArguments, (ins Optional<Tile_Registers>:$rows, UnitAttr:$add));
  let builders = [OpBuilder<(ins "::mlir::Value":$value, "::mlir::Value":$memory,
      CArg<"::llvm::ArrayRef<::mlir::OpFoldResult>", "{}">:$offsets,
      CArg<"::llvm::ArrayRef<::mlir::OpFoldResult>", "{}">:$edges,
      CArg<"bool", "false">:$add)>];
  let assemblyFormat = !strconcat("$value `,` $memory", Tile_WindowFormat, [{
    (`rows` `(` $rows^ `:` type($rows) `)`)? attr-dict
    `:` type($value) `to` type($memory)
  }]);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    bool isStore() { return true; }
    ::mlir::Value getMovedTile() { return getValue(); }
    ::mlir::Value getRowIndices() { return getRows(); }
  }];
}

def Tile_AtomicOp : Tile_Op<"atomic",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     Tile_Layouts<["getMainTile", "inferOperandLayout"]>]> {
  let summary = "Updates global or shared memory with `add`, `max` or `min`";
  let description = [{
    Each element is updated in one step, in an unspecified order, so `rows` may
    name a row twice and other points may make the same kind of update. The
    elements are `i32`, `i64`, `f16`, `bf16`, `f32` or `f64`, and combine as in
    `tile.reduce`. Rows outside the memory are left out, of a shared tile too.

    The result, if it is asked for, is what each element held just before its
    update, or zero past an edge.

    ```mlir
    tile.atomic max %t, %Peak[0] : tensor<64xf32> to memref<64xf32>
    %place = tile.atomic add %ones, %counts rows(%bins : tensor<512xi32>)
        : tensor<512xi32> to !tile.shared<64xi32> -> tensor<512xi32>
    ```
  }];
  let arguments = !con(
    (ins Tile_ReduceKind:$kind, Tile_Registers:$value,
         Arg<AnyTypeOf<[Tile_Global, Tile_SharedType]>, "", [MemRead, MemWrite]>:$memory),
    Tile_WindowArguments, (ins Optional<Tile_Registers>:$rows));
  let results = (outs Optional<Tile_Registers>:$old);
  let assemblyFormat = !strconcat("$kind $value `,` $memory", Tile_WindowFormat, [{
    (`rows` `(` $rows^ `:` type($rows) `)`)? attr-dict
    `:` type($value) `to` type($memory) (`->` type($old)^)?
  }]);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    bool isStore() { return true; }
    ::mlir::Value getMovedTile() { return getValue(); }
    ::mlir::Value getRowIndices() { return getRows(); }
  }];
}

def Tile_TmaStoreOp : Tile_Op<"tma_store",
    [AttrSizedOperandSegments, Tile_WindowOpInterface]> {
  let summary = "Issues a TMA store and commits it, with no wait";
  let description = [{
    For experts. Where TMA cannot do the store, that is an error: at compile
    time, or at the call if it depends on the arguments. Rewriting the source
    before a `tile.tma_store_wait` covers the store is the program's error, and
    `tile-run --check` reports it. The compiler adds a wait before the block
    exits only if the program has left a store pending.

    ```mlir
    tile.tma_store %c, %C[%m, %n] : !tile.shared<128x128xf16> to memref<1024x1024xf16>
    ```
  }];
  let arguments = !con((ins Arg<Tile_SharedType, "", [MemRead]>:$source,
                            Arg<Tile_Global, "", [MemWrite]>:$memory),
                       Tile_WindowArguments);
  let assemblyFormat = !strconcat("$source `,` $memory", Tile_WindowFormat, [{
    attr-dict `:` qualified(type($source)) `to` type($memory)
  }]);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    bool isStore() { return true; }
    ::mlir::Value getMovedTile() { return getSource(); }
  }];
}

def Tile_TmaStoreWaitOp : Tile_Op<"tma_store_wait",
    [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Waits until at most `pending` `tile.tma_store`s remain";
  let description = [{
    By default it waits only until the stores' sources may be reused. With
    `read = false` it waits until their writes are done.

    ```mlir
    tile.tma_store_wait {pending = 1}
    ```
  }];
  let arguments = (ins DefaultValuedAttr<I64Attr, "0">:$pending,
                       DefaultValuedAttr<BoolAttr, "true">:$read);
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

#endif // TILEDIALECT_IR_MEMORYOPS_TD
