//===- TileAttrs.td - Attributes and enums --------------------------------===//

#ifndef TILEDIALECT_IR_TILEATTRS_TD
#define TILEDIALECT_IR_TILEATTRS_TD

include "TileDialect/IR/TileBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

class Tile_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::mlir::tiles";
}

def Tile_ReduceKind : Tile_Enum<"ReduceKind", "how a reduction combines", [
  I32EnumAttrCase<"Add", 0, "add">,
  I32EnumAttrCase<"Max", 1, "max">,
  I32EnumAttrCase<"Min", 2, "min">]>;

def Tile_CopyMethod : Tile_Enum<"CopyMethod", "the instruction of a copy", [
  I32EnumAttrCase<"Unplanned", 0, "unplanned">,
  I32EnumAttrCase<"Bulk", 1, "bulk">,
  I32EnumAttrCase<"TensorMap", 2, "tensor_map">,
  I32EnumAttrCase<"CpAsync", 3, "cp_async">,
  I32EnumAttrCase<"Plain", 4, "plain">]>;

// What holds in each is in Forms.cpp, which verifies it.
def Tile_Form : Tile_Enum<"Form", "the invariants that a kernel meets", [
  I32EnumAttrCase<"Sequential", 0, "sequential">,
  I32EnumAttrCase<"LaidOut", 1, "laid_out">,
  I32EnumAttrCase<"Asynchronous", 2, "asynchronous">,
  I32EnumAttrCase<"Scheduled", 3, "scheduled">,
  I32EnumAttrCase<"Synchronized", 4, "synchronized">,
  I32EnumAttrCase<"Lowered", 5, "lowered">,
  I32EnumAttrCase<"Distributed", 6, "distributed">]>;

def Tile_Agent : Tile_Enum<"Agent", "what carries out an op's accesses", [
  // Ordinary instructions.
  I32EnumAttrCase<"Threads", 0>,
  // The rest are over after a `tile.await`, a `tile.wait`, a
  // `tile.tma_store_wait` and a `tile.staged_wait`.
  I32EnumAttrCase<"Wgmma", 1>,
  I32EnumAttrCase<"TmaLoad", 2>,
  I32EnumAttrCase<"TmaStore", 3>,
  I32EnumAttrCase<"StagedStore", 4>]> {
  let genSpecializedAttr = 0;
}

class Tile_Attr<string name, string attrMnemonic>
    : AttrDef<Tile_Dialect, name> {
  let mnemonic = attrMnemonic;
}

def Tile_Im2colAttr : Tile_Attr<"Im2col", "im2col"> {
  let summary = "The geometry of a convolution whose windows a copy gathers";
  let description = [{
    Each list has one entry for each spatial dimension, outermost first.
    `low` and `high` are the padding before and after the image.

    ```mlir
    #tile.im2col<filter = [3, 3], strides = [1, 1], dilations = [1, 1],
                 low = [1, 1], high = [1, 1]>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$filter,
                        ArrayRefParameter<"int64_t">:$strides,
                        ArrayRefParameter<"int64_t">:$dilations,
                        ArrayRefParameter<"int64_t">:$low,
                        ArrayRefParameter<"int64_t">:$high);
  let assemblyFormat = [{
    `<` `filter` `=` ` ` `[` $filter `]` `,` `strides` `=` ` ` `[` $strides `]` `,`
    `dilations` `=` ` ` `[` $dilations `]` `,` `low` `=` ` ` `[` $low `]` `,`
    `high` `=` ` ` `[` $high `]` `>`
  }];
  let genVerifyDecl = 1;
}

def Tile_ShapeAttr : Tile_Attr<"Shape", "shape"> {
  let summary = "What parameters give of a type";
  let description = [{
    It has one entry for each `?` of a tensor, a shared tile or a memref. An
    entry is made of names and integers, with `+`, `-`, `*` and a `/` that must
    leave no remainder. In a memref, an entry of `?` stays dynamic.

    After `of` comes a parameter whose value is a type. Where the element type
    is written as that parameter's default, the value replaces it.

    ```mlir
    !scores = tensor<?x?xf32, #tile.shape<queries, keys>>
    !halves = !tile.shared<?x64xbf16, #tile.shape<2 * rows>>
    !heads = memref<?x?xbf16, #tile.shape<?, size>>
    !cache = memref<?x?xbf16, #tile.shape<?, size of stored>>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::Attribute">:$extents,
                        OptionalParameter<"::mlir::StringAttr">:$element);
  let hasCustomAssemblyFormat = 1;
}

def Tile_ThreadLayoutAttr : Tile_Attr<"ThreadLayout", "threads"> {
  let summary = "Internal: which thread holds which element of a register tile";
  let description = [{
    The digits of the thread index, fastest first. `4:d1*2` is a digit of four
    values, each of which moves two elements along dimension 1. `2:same` is a
    digit whose two values hold the same elements.
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::tiles::ThreadDigit">:$digits);
  let hasCustomAssemblyFormat = 1;
}

def Tile_SharedLayoutAttr : Tile_Attr<"SharedLayout", "panels"> {
  let summary = "Internal: where each element of a shared tile lives";
  let description = [{
    Dimension `minor` is dense, and is cut into panels of `width` elements that
    lie `panel_stride` bytes apart. `strides` are in bytes, and `swizzle` is the
    width of the hardware's swizzle pattern in bytes, or 0.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$strides,
                        "int64_t":$minor, "int64_t":$width,
                        "int64_t":$panel_stride, "int64_t":$swizzle);
  let assemblyFormat = [{
    `<` `strides` `=` ` ` `[` $strides `]` `,`
    struct($minor, $width, $panel_stride, $swizzle) `>`
  }];
  let genVerifyDecl = 1;
}

def Tile_StepAttr : Tile_Attr<"Step", "step"> {
  let summary = "Internal: an op's place in the schedule of its block";
  let description = [{
    Role 0 is the computing threads, and the others are the kernel's helpers.
    An op in `stage` s works on trip i while its loop is at i + s. `order` ranks
    the ops of role 0. In a loop's steady state, a run of ops with `turn` is one
    warpgroup's turn on the tensor cores, and deferred pieces of a store go out
    after an op with `flush`.
  }];
  let parameters = (ins DefaultValuedParameter<"int64_t", "0">:$role,
                        DefaultValuedParameter<"int64_t", "0">:$stage,
                        DefaultValuedParameter<"int64_t", "0">:$order,
                        DefaultValuedParameter<"bool", "false">:$turn,
                        DefaultValuedParameter<"bool", "false">:$flush);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Tile_BoxesAttr : Tile_Attr<"Boxes", "boxes"> {
  let summary = "Internal: how a copy is cut into TMA instructions";
  let description = [{
    `dims` has three numbers for each dimension of the tensor map, innermost
    first: the outermost and the innermost of the memref's dimensions that it
    merges, and the elements in one step of the former. Those from `folded` on
    share a coordinate. `boxes` has each box's start, its shape, and its offset
    in the shared tile.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$dims, "int64_t":$folded,
                        "int64_t":$swizzle, ArrayRefParameter<"int64_t">:$boxes);
  let assemblyFormat = [{
    `<` `dims` `=` ` ` `[` $dims `]` `,` `folded` `=` $folded `,`
    `swizzle` `=` $swizzle `,` `boxes` `=` ` ` `[` $boxes `]` `>`
  }];
  let genVerifyDecl = 1;
}

#endif // TILEDIALECT_IR_TILEATTRS_TD
