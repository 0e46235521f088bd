//===- Passes.td - From a launch to a scheduled kernel --------------------===//

#ifndef TILEDIALECT_TRANSFORMS_PASSES_TD
#define TILEDIALECT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

// Each pass needs kernels in one form, and skips those that are past it.
class Tile_KernelPass<string name> : Pass<name> {
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
                           "::mlir::tiles::TileDialect"];
}

def TileSpecialize : Tile_KernelPass<"tile-specialize"> {
  let summary = "Give the parameters their values";
  let description = [{
    Each `#tile.shape` becomes static extents, each `tile.constant` an
    `arith.constant`, and each `tile.call` its function's body. Branches on flags are
    decided. No `tile.param` is left, and the ops are then verified in full.

    A name that starts with `tile.` is no parameter. `tile.stages` goes on every
    pipeline, and any other on every launch, as the attribute of that name.
  }];
  let options = [ListOption<"defines", "define", "std::string",
                            "Values for parameters, each as NAME=VALUE">];
}

def TileEncodeTypes : Tile_KernelPass<"tile-encode-types"> {
  let summary = "Keep `i4` and `f8E8M0FNU` as bytes";
  let description = [{
    Memory of `i4` becomes half as many bytes along its last dimension, which loads
    unpack and stores pack. `f8E8M0FNU` becomes `i8` everywhere, and its conversions
    become integer arithmetic.
  }];
}

def TileCutLaunches : Tile_KernelPass<"tile-cut-launches"> {
  let summary = "Cut a launch in two at a split that no cluster can run";
  let description = [{
    That is one with too many parts, or with results for which shared memory has no room.
    The first launch has a point for each part, and leaves its results in a
    temporary. The second combines them in order, and runs what follows the split.
    If no row of its tiles needs another, it has more points, of fewer rows. Where the
    host selects the number of parts from constants that a cluster can run, each of
    those keeps a whole launch, under a branch.
  }];
  let options = [Option<"arch", "arch", "std::string", "\"sm_90a\"",
                        "The target GPU: sm_90a, sm_80, sm_100a or sm_120a">];
}

def TileBuildKernels : Tile_KernelPass<"tile-build-kernels"> {
  let summary = "Turn each launch into a kernel, and a fallback for odd arguments";
  let description = [{
    Checks that a launch holds only what a GPU can run, and brings back the
    tiles that upstream passes hoisted out of it. The kernels are `sequential`.

    Whether a memref is aligned is known only at the call. So the host tests it
    once, and runs either a kernel that relies on it or one that assumes nothing:

    ```mlir
    scf.if %aligned {
      %A16 = tile.aligned %A : memref<?x?xf16>
      tile.kernel sequential { tile.grid ... }
    } else {
      tile.kernel sequential attributes {fallback} { ... }
    }
    ```
  }];
  let options = [
    Option<"arch", "arch", "std::string", "\"sm_90a\"",
           "The target GPU: sm_90a, sm_80, sm_100a or sm_120a">,
    Option<"sms", "sms", "int64_t", "0",
           "The SMs to plan for; 0 for the target's own">];
}

def TileExpandSplits : Tile_KernelPass<"tile-expand-splits"> {
  let summary = "Give the parts of each split to the blocks of a cluster";
  let description = [{
    Each block runs its own part, and sends the results to the shared memory of the
    blocks that need them, which combine them in order. Every block runs what lies
    outside the splits, but only the first stores there. Where a cluster cannot be
    used, a split becomes a loop.

    ```mlir
    tile.meet
    scf.if %is_second {
      tile.send %own, %inbox
    }
    scf.if %is_first {
      tile.receive %inbox {bytes = 4096}
      %other = tile.load %inbox
      %both = arith.addf %own, %other
    }
    ```
  }];
}

def TileExpandSlices : Tile_KernelPass<"tile-expand-slices"> {
  let summary = "Write every slice of a register tile as parts, joins and reshapes";
  let description = [{
    It takes `tensor.extract_slice`, `tensor.concat`, `tensor.extract` and
    `tile.interleave`. An offset that is not constant goes through shared memory.
  }];
}

def TileRepairGemms : Tile_KernelPass<"tile-repair-gemms"> {
  let summary = "Bring every gemm to a form that the tensor cores take";
  let description = [{
    It widens a narrow operand, transposes the product where that saves work, pads
    M, N and K, and puts B in shared memory. A loop carries the accumulator in its
    new form.
  }];
}

def TileFormCopies : Tile_KernelPass<"tile-form-copies"> {
  let summary = "Turn loads and gathers into copies that can run ahead";
  let description = [{
    In a `tile.pipeline`, a load from global memory becomes a copy and a load from
    its shared tile. A gather of whole pages becomes one copy for each. Any other
    gather gets its own copy of the ops that make its rows, for a producer to run.
    A loop that only fills several tiles becomes one for each. A small load runs a trip
    early, and an atomic addition whose old values are unused becomes a store that adds.
  }];
}

def TileFoldSums : Tile_KernelPass<"tile-fold-sums"> {
  let summary = "Add to a product in the gemm's own accumulator";
  let description = [{
    In a loop, `x + gemm(a, b, 0)` becomes `gemm(a, b, x)` if the sum may be
    reassociated. That saves a tile of registers, and a wait for the product.
  }];
}

def TileSkipMasks : Tile_KernelPass<"tile-skip-masks"> {
  let summary = "Mask a product only in the trips in which the mask cuts it";
  let description = [{
    In a loop, an `arith.select` between what a gemm made and a constant moves under
    a branch, if its mask compares sums of `tile.iota`s and scalars. The branch
    tests the tile's corners:

    ```mlir
    %whole = arith.cmpi slt, %c63, %limit : i32
    %masked = scf.if %whole -> !scores {
      scf.yield %product : !scores
    } else {
      %cut = arith.select %iota_below_limit, %product, %hidden : !mask, !scores
      scf.yield %cut : !scores
    }
    ```
  }];
}

def TileChooseThreads : Tile_KernelPass<"tile-choose-threads"> {
  let summary = "Choose the threads that compute a point";
  let description = [{
    Unless the launch has `threads`, it lays out a copy of the whole kernel for one
    number after another. It takes the first with which nothing spills, wgmma can do
    every gemm and no loop moves a tile between warps, or else the least bad.
  }];
}

def TileExpandGemms : Tile_KernelPass<"tile-expand-gemms"> {
  let summary = "Leave only gemms that wgmma or tcgen05 can do as they stand";
  let description = [{
    Any other gemm becomes loads and a `tile.mma` or, failing that
    too, a loop of multiply-adds; either gets a remark.
    Without tensor memory, an accurate fp8 gemm starts from zero, and is added to its accumulator.
  }];
}

def TileSkipScales : Tile_KernelPass<"tile-skip-scales"> {
  let summary = "Scale an accumulator only in the trips in which the factor is not 1";
  let description = [{
    A loop may carry a reference that an `arith.select` moves only now and then, and
    multiply a gemm's accumulator by the exponential of how far it moved. That
    product becomes a `tile.scale`, which a warp skips unless one of its rows needs it.
  }];
}

def TileSplitGemms : Tile_KernelPass<"tile-split-gemms"> {
  let summary = "Give one warpgroup a gemm whose columns are not worth dividing";
  let description = [{
    Warpgroups divide a gemm by rows if they can, and else by columns. In a loop
    that works on whole rows of such a product, the gemm and that work move under
    a branch that only the first warpgroup takes, if that is faster. It stores
    what the others need to shared tiles.
  }];
}

def TileAssignLayouts : Tile_KernelPass<"tile-assign-layouts"> {
  let summary = "Give every register tile a layout";
  let description = [{
    Layouts start at the gemms. They spread
    through the ops that tie values together, and are coalesced elsewhere. An operand
    that wgmma cannot describe is copied, by a `tile.relay` if it is of bytes. A user
    may still need another layout than its operand has.
  }];
}

def TileDeferSums : Tile_KernelPass<"tile-defer-sums"> {
  let summary = "Let a running sum cross threads once, after its loop";
  let description = [{
    A carried sum of reductions that may be reassociated, and that is only scaled
    meanwhile, keeps one partial sum for each thread.
  }];
}

def TileConvertLayouts : Tile_KernelPass<"tile-convert-layouts"> {
  let summary = "Move tiles between threads where two layouts meet";
  let description = [{
    A conversion within each warp becomes a `tile.shuffle`. Any other goes through a
    new shared tile, as does a reduction across warps. Afterwards each `tensor` has
    a `#tile.threads` and each `!tile.shared` a `#tile.panels`: the kernel is
    `laid_out`.
  }];
}

def TileCacheLoads : Tile_KernelPass<"tile-cache-loads"> {
  let summary = "Bring the loads of a loop nearer, where no copy runs ahead";
  let description = [{
    In a kernel with no gemm and no copy, a loop that walks along a row asks L2 for
    each window a trip early. If a later loop loads the same windows, and nothing has
    written them, the first few wait for it in shared memory:

    ```mlir
    %x = scf.if %is_early_trip -> !tile {
      %kept = tile.unstash %stash[%trip]
      scf.yield %kept : !tile
    } else {
      %again = tile.load %X[%m, %n]
      scf.yield %again : !tile
    }
    ```
  }];
}

def TileFormRings : Tile_KernelPass<"tile-form-rings"> {
  let summary = "Make every copy asynchronous, and give slots to refilled tiles";
  let description = [{
    A tile that is filled from read-only memory and then only read becomes a
    ring, as deep as `stages` says or as memory allows. Tiles that are needed at
    the same time share one. Any other load keeps its place, and is awaited at
    its first use. It also decides on warp specialisation and persistence, and
    turns each `tile.pipeline` into `scf.for`. The kernel is `asynchronous`, but
    can still be read from top to bottom:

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

def TileChooseCopies : Tile_KernelPass<"tile-choose-copies"> {
  let summary = "Choose the instruction for each copy";
  let description = [{
    Each copy gets the fastest method that is legal and, for a tensor map, its
    `#tile.boxes`. Where that depends on run-time values, it becomes an `scf.if` over
    a fast and a slow copy.
  }];
}

def TileStageStores : Tile_KernelPass<"tile-stage-stores"> {
  let summary = "Send accumulators to global memory through shared memory";
  let description = [{
    A `tile.store` of a tile in the tensor cores' layout becomes a
    `tile.staged_store`, if memory is left for the warps' slots. Where a store warp can
    send it, it may go through a whole shared tile instead.
  }];
}

def TileFormClusters : Tile_KernelPass<"tile-form-clusters"> {
  let summary = "Choose the cluster, and multicast the loads that it shares";
  let description = [{
    A load that is the same along a dimension of the cluster is cut into parts, and
    each block fetches one for all. With tensor memory, two blocks whose large gemms
    have the same B become `pairs` instead.
  }];
}

def TileAssignRoles : Tile_KernelPass<"tile-assign-roles"> {
  let summary = "Give copies and gemms to helpers";
  let description = [{
    In a kernel with `warp_specialize`, the fills of early rings get the role of a
    producer. A tile that threads write and only TMA stores read becomes a ring too,
    whose reader is a store warp. The warps that are left take the relays between rings.

    With tensor memory, another warp takes the gemms that read only early rings and
    whose sums nothing sees until the last has added to them. Each such sum becomes
    a ring, which `tile.issue_gemm` fills and `tile.fetch_sum` reads. In a kernel with
    `pairs`, each block then copies only its half of B.

    ```mlir
    %i = tile.acquire %ring {tile.step = #tile.step<role = 1>}
    ```
  }];
}

def TileSplitBarriers : Tile_KernelPass<"tile-split-barriers"> {
  let summary = "Let warpgroups hand a tile to one another without waiting at once";
  let description = [{
    A tile that a loop's threads write and its gemms then read becomes a ring whose
    writer and reader are both the computing threads. Unlike a barrier, each signal
    and its wait are two ops, and a schedule can put work between them. The ring is
    kept only if the best schedule then reads the tile in the next trip.

    ```mlir
    %i = tile.acquire %ring
    tile.store %x, %slot_i
    tile.commit %ring
    %j = tile.wait %ring
    %f = tile.async_gemm %slot_j, ...
    %y = tile.await pending 0 for %f
    tile.release %ring
    ```
  }];
}

def TileStartGemms : Tile_KernelPass<"tile-start-gemms"> {
  let summary = "Split each gemm into its issue and its await";
  let description = [{
    The two can then be scheduled apart.

    ```mlir
    %future = tile.async_gemm %a, %b, %acc
    %next = tile.await pending 0 for %future
    ```
  }];
}

def TilePlanSchedules : Tile_KernelPass<"tile-plan-schedules"> {
  let summary = "Give each op a stage and an order";
  let description = [{
    For each block with gemms, or with fills that no producer takes, it searches for
    the schedule with the shortest trip that does not spill. It also decides on
    turns, on the pieces of stores that wait for the next point, and on the register
    budget. It only writes attributes:

    ```mlir
    %qk = tile.async_gemm %q, %k {tile.step = #tile.step<order = 1, turn = true>}
    %pv = tile.async_gemm %p, %v, %acc {tile.step = #tile.step<stage = 1, order = 3, turn = true>}
    ```
  }];
}

def TileExpandSchedules : Tile_KernelPass<"tile-expand-schedules"> {
  let summary = "Verify the schedules, and carry them out";
  let description = [{
    A schedule that breaks a dependence, or could hang, is an error. Each role then
    gets a region of a `tile.roles`, with the scalars and control flow that it needs.
    Early stages start before their loop, and a late stage gives it a first and a last
    trip. Each `tile.await` learns how many gemms may go on. The kernel is
    `scheduled`.
  }];
}

def TileHoldAwaits : Tile_KernelPass<"tile-hold-awaits"> {
  let summary = "Keep vector work beside the gemms that a schedule has put it with";
  let description = [{
    ptxas takes a wait for gemms to cost nothing, and lifts it over any arithmetic.
    So where much of that stands before a loop's `tile.await`, its results pass
    through a `tile.finish`.
  }];
}

def TileAllocateShared : Tile_KernelPass<"tile-allocate-shared"> {
  let summary = "Give buffers and barriers their offsets, and check the budgets";
  let description = [{
    Buffers whose lifetimes do not meet share memory if the kernel would not fit
    otherwise. Too much shared memory, or too many registers, is an error. The sums
    and register operands of gemms get their columns of tensor memory in the same way.
  }];
}

def TileInsertSync : Tile_KernelPass<"tile-insert-sync"> {
  let summary = "Add the barriers, proxy fences and store waits that are needed";
  let description = [{
    One analysis follows the accesses to shared and global memory along every
    path, and orders each pair that conflicts, as late as it can. The kernel is
    `synchronized`.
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
