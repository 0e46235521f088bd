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

// Each case is named after the pass that leaves a kernel in that state.
def Tile_Stage : Tile_Enum<"Stage", "how far a kernel has been lowered", [
  I32EnumAttrCase<"FormKernels", 0, "form_kernels">,
  I32EnumAttrCase<"ExpandGemms", 1, "expand_gemms">,
  I32EnumAttrCase<"InferLayouts", 2, "infer_layouts">,
  I32EnumAttrCase<"FormRings", 3, "form_rings">,
  I32EnumAttrCase<"PlanCopies", 4, "plan_copies">,
  I32EnumAttrCase<"SpecializeWarps", 5, "specialize_warps">,
  I32EnumAttrCase<"RunAhead", 6, "run_ahead">,
  I32EnumAttrCase<"ScheduleLoops", 7, "schedule_loops">,
  I32EnumAttrCase<"PlaceWaits", 8, "place_waits">,
  I32EnumAttrCase<"AllocateShared", 9, "allocate_shared">,
  I32EnumAttrCase<"InsertSync", 10, "insert_sync">,
  I32EnumAttrCase<"MapGrid", 11, "map_grid">,
  I32EnumAttrCase<"LowerRings", 12, "lower_rings">,
  I32EnumAttrCase<"Distribute", 13, "distribute">]>;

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

#endif // TILEDIALECT_IR_TILEATTRS_TD
