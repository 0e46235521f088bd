//===- ControlOps.td - Launches and loops ---------------------------------===//

#ifndef TILEDIALECT_IR_CONTROLOPS_TD
#define TILEDIALECT_IR_CONTROLOPS_TD

include "TileDialect/IR/TileTypes.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_LaunchOp : Tile_GridLikeOp<"launch",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
     RecursiveMemoryEffects]> {
  let summary = "Runs a body on the GPU, once for each point of a grid";
  let description = [{
    The grid has up to three dimensions that start at 0. Its points run in any
    order, so one may not touch what another writes unless both make the same
    kind of atomic update. With no grid the body runs once; with an empty one it does not run. The body
    uses outer values directly, and means what it would mean run one op after
    another. Launches are asynchronous, and ordered on one stream.

    ```mlir
    tile.launch (%m, %n) to (%M, %N) step (128, 256) attributes {threads = 256} {
      ...
    }
    ```

    The attributes are all optional, and change only speed and the order of
    floating-point sums:

    | Attribute | Meaning |
    |---|---|
    | `threads` | Computing threads, a multiple of 32. A producer is extra |
    | `warp_specialize` | Whether a producer may issue the copies |
    | `persistent` | Whether each block loops over many points |
    | `cluster` | Blocks that share their copies, along each grid dimension |
    | `group` | Rows of the grid that run together, column by column |
    | `overlap` | Whether gemms may be reordered or run a trip behind, and stores go out during the next point |
    | `take_turns` | Whether warpgroups may alternate on the tensor cores |
    | `teams` | Sets of `threads` threads that each own a different point |
    | `dependent_launch` | Whether it may start up while the kernel before it still runs |

    `tile.aligned = true` promises that its memrefs are aligned, so it gets no
    fallback kernel, and a call that breaks the promise fails. With
    `tile.aligned = false` it gets only that kernel. On a function or a module,
    the attribute stands for each launch inside that has none.
    `tile.starts_next` and `tile.starts_early` let
    [dependent launches](schedules.md#dependent-launches) overlap further.
  }];
  let arguments = !con(gridArguments, Tile_ScheduleAttrs);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins
      "::llvm::ArrayRef<::mlir::OpFoldResult>":$bounds,
      "::llvm::ArrayRef<::mlir::OpFoldResult>":$steps)>];
  let hasRegionVerifier = 1;
}

def Tile_DescribeDeviceOp : Tile_Op<"describe_device", [Pure]> {
  let summary = "The number of SMs and the speed of memory, for host code to choose by";
  let description = [{
    It gives the SMs of the GPU that the call runs on, and the peak rate of its
    memory in GB/s. Both are positive. The reference on the CPU gives an H200's,
    so a program should use them only to choose among ways to the same result.

    ```mlir
    %sms, %rate = tile.describe_device
    ```
  }];
  let results = (outs Index:$sms, Index:$memory_rate);
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def Tile_PipelineOp : Tile_Op<"pipeline", [
    AttrSizedOperandSegments, RecursiveMemoryEffects,
    SingleBlockImplicitTerminator<"YieldOp">,
    DeclareOpInterfaceMethods<LoopLikeOpInterface,
      ["getLoopInductionVars", "getLoopLowerBounds",
       "getLoopResults", "getLoopSteps", "getLoopUpperBounds",
       "getRegionIterArgs", "getYieldedValuesMutable"]>,
    DeclareOpInterfaceMethods<RegionBranchOpInterface,
      ["getEntrySuccessorOperands"]>]> {
  let summary = "A sequential loop whose copies may run ahead";
  let description = [{
    It means the same as `scf.for`, and its step must be positive. A shared tile
    that each trip fills and then reads gets up to `stages` slots, so that later
    trips' copies overlap this trip's work. Without `stages`, the compiler takes
    what fits.

    ```mlir
    %sum = tile.pipeline %k = 0 to %K step 64 stages(4)
        iter_args(%acc = %zero) -> (tensor<128x256xf32>) {
      ...
      tile.yield %next : tensor<128x256xf32>
    }
    ```
  }];
  let arguments = (ins Variadic<Index>:$range, DenseI64ArrayAttr:$static_range,
                       OptionalAttr<I64Attr>:$stages, Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  // The body is left with no terminator.
  let builders = [OpBuilder<(ins "::mlir::OpFoldResult":$lower,
      "::mlir::OpFoldResult":$upper, "::mlir::OpFoldResult":$step,
      CArg<"::mlir::ValueRange", "{}">:$inits)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The lower bound, the upper bound and the step.
    ::llvm::SmallVector<::mlir::OpFoldResult> getMixedRange() {
      return getMixedValues(getStaticRange(), getRange(), getContext());
    }
    ::mlir::Value getInductionVar() { return getBody()->getArgument(0); }
  }];
}

def Tile_SplitOp : Tile_Op<"split", [RecursiveMemoryEffects, SingleBlock]> {
  let summary = "Cuts a range into parts that different blocks may run, and combines them";
  let description = [{
    The body runs once for each of `parts` consecutive ranges of whole steps, of
    which the first take a step more than the rest if need be. A range may be empty. The step and `parts` must
    be positive. Like the points of a grid, one part may not touch global memory
    that another writes.

    The combiner takes the results of the parts so far, and then those of the next
    part. It works on whole tiles, and touches no memory. The order is fixed, so
    every run gives the same bits. A split with no results has no combiner.

    ```mlir
    %sum = tile.split (%begin, %end) = 0 to %K step 64 parts 4 -> (!acc) {
      %part = tile.pipeline %k = %begin to %end step 64 iter_args(%acc = %zero) -> (!acc) {
        ...
      }
      tile.yield %part : !acc
    } combine (%a: !acc, %b: !acc) {
      %both = arith.addf %a, %b : !acc
      tile.yield %both : !acc
    }
    ```
  }];
  let arguments = (ins Variadic<Index>:$range, DenseI64ArrayAttr:$static_range);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region, MaxSizedRegion<1>:$combiner);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The lower bound, the upper bound, the step and the number of parts.
    ::llvm::SmallVector<::mlir::OpFoldResult> getMixedRange() {
      return getMixedValues(getStaticRange(), getRange(), getContext());
    }
  }];
}

def Tile_YieldOp : Tile_Op<"yield", [Pure, ReturnLike, Terminator]> {
  let summary = "Ends a trip of a pipeline, a part of a split, or a combiner";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Null in any other op.
    PipelineOp getParentOp() { return ::llvm::dyn_cast<PipelineOp>((*this)->getParentOp()); }
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No values. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif // TILEDIALECT_IR_CONTROLOPS_TD
