//===- Passes.td - From a launch to a scheduled kernel --------------------===//

#ifndef TILEDIALECT_TRANSFORMS_PASSES_TD
#define TILEDIALECT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

// Each pass needs the one before it, and skips kernels that are past it.
class Tile_KernelPass<string name> : Pass<name> {
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect", "::mlir::tiles::TileDialect"];
}

def TileFormKernels : Tile_KernelPass<"tile-form-kernels"> {
  let summary = "Turn each launch into a kernel, and a fallback for odd arguments";
  let description = [{
    Checks that a launch holds only what a GPU can run, brings back the tiles
    that upstream passes hoisted out of it, and picks the number of threads.

    Whether a memref is aligned is known only at the call. So the host tests it
    once, and runs either a kernel that relies on it or one that assumes nothing:

    ```mlir
    scf.if %aligned {
      %A16 = tile.aligned %A : memref<?x?xf16>
      tile.kernel after form_kernels attributes {threads = 256} { tile.grid ... }
    } else {
      tile.kernel after form_kernels attributes {fallback, threads = 256} { ... }
    }
    ```
  }];
  let options = [
    Option<"arch", "arch", "std::string", "\"sm_90a\"",
           "The target GPU: sm_90a or sm_80">];
}

def TileExpandGemms : Tile_KernelPass<"tile-expand-gemms"> {
  let summary = "Leave only gemms that wgmma can do as they stand";
  let description = [{
    A gemm that wgmma cannot do becomes loads and a `tile.mma` or, failing that
    too, a loop of multiply-adds; either gets a remark.
    An accurate fp8 gemm starts from zero, and is added to its accumulator.
  }];
}

def TileInferLayouts : Tile_KernelPass<"tile-infer-layouts"> {
  let summary = "Give every register tile and shared tile a layout";
  let description = [{
    Register layouts start at the gemms, spread through the ops that tie values
    together, and are coalesced elsewhere. Where two needs meet, the tile goes
    through a new shared tile, as does a reduction across warps and an operand
    that wgmma cannot describe. Afterwards each `tensor` has a `#tile.threads`
    and each `!tile.shared` a `#tile.panels`.
  }];
}

def TileFormRings : Tile_KernelPass<"tile-form-rings"> {
  let summary = "Make every copy asynchronous, and give slots to refilled tiles";
  let description = [{
    A tile that is filled from read-only memory and then only read becomes a
    ring, as deep as `stages` says or as memory allows. Tiles that are needed at
    the same time share one. Any other load keeps its place, and is awaited at
    its first use. It also decides on warp specialisation and persistence, and
    turns each `tile.pipeline` into `scf.for`. The result is still sequential:

    ```mlir
    %i = tile.acquire %ring
    tile.async_load unplanned %A[%m, %k], %slot_i, %ring
    tile.commit %ring
    %j = tile.wait %ring
    %next = tile.gemm %slot_j, ...
    tile.release %ring
    ```
  }];
}

def TilePlanCopies : Tile_KernelPass<"tile-plan-copies"> {
  let summary = "Choose the instruction for each copy, and the cluster";
  let description = [{
    Each copy gets the fastest method that is legal. Where that depends on
    run-time values, it becomes an `scf.if` over a fast and a slow copy. Stores
    of accumulators are staged for TMA, and loads that are the same along a
    cluster become multicasts.
  }];
}

def TileSpecializeWarps : Tile_KernelPass<"tile-specialize-warps"> {
  let summary = "Move the fills of rings into a producer";
  let description = [{
    The fills, with the scalars and control flow that they need, become the
    `producer` region of a `tile.roles`. The rest becomes its `consumers`.
  }];
}

def TileRunAhead : Tile_KernelPass<"tile-run-ahead"> {
  let summary = "Fill rings early in kernels that have no producer";
  let description = [{
    The first fills go before their loop, and each trip ends by starting the
    fill of a later one.
  }];
}

def TileScheduleLoops : Tile_KernelPass<"tile-schedule-loops"> {
  let summary = "Overlap vector work with the tensor cores";
  let description = [{
    A gemm that ends a trip, and is fed by vector work on an earlier gemm, moves
    into the next trip, where it runs beside that work. Warpgroups then take
    turns to issue their gemms. A running sum of reductions that may be
    reassociated crosses lanes once, after its loop.
  }];
}

def TilePlaceWaits : Tile_KernelPass<"tile-place-waits"> {
  let summary = "Make gemms asynchronous, and await them as late as possible";
  let description = [{
    Each gemm gives a future that is awaited at its first use, and slots are
    released once their readers are done. A loop that only accumulates keeps its
    gemms in flight from trip to trip, and releases each slot one trip late.
    In a persistent kernel, a staged store moves into the next point's loop.
  }];
}

def TileAllocateShared : Tile_KernelPass<"tile-allocate-shared"> {
  let summary = "Give buffers and barriers their offsets, and check the budgets";
  let description = [{
    Buffers whose lifetimes do not meet share memory if the kernel would not fit
    otherwise. Too much shared memory, or too many registers, is an error.
  }];
}

def TileInsertSync : Tile_KernelPass<"tile-insert-sync"> {
  let summary = "Add the barriers, proxy fences and store waits that are needed";
  let description = [{
    One analysis follows the accesses to shared and global memory along every
    path, and orders each pair that conflicts, as late as it can.
  }];
}

def TileMapGrid : Tile_KernelPass<"tile-map-grid"> {
  let summary = "Assign the grid's points to blocks";
  let description = [{
    Each `tile.grid` becomes arithmetic on the block's index, in a loop if the
    kernel is persistent. Points are ordered so that neighbours share data in
    L2, and so that blocks get equal work where trip counts vary.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::gpu::GPUDialect",
                           "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // TILEDIALECT_TRANSFORMS_PASSES_TD
