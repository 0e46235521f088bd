//===- ScheduledOps.td - The scheduled level ------------------------------===//

#ifndef TILEDIALECT_IR_SCHEDULEDOPS_TD
#define TILEDIALECT_IR_SCHEDULEDOPS_TD

include "TileDialect/IR/TileAttrs.td"
include "TileDialect/IR/TileInterfaces.td"
include "TileDialect/IR/TileTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

// Nothing that reads or writes memory may move across one of these.
class Tile_OrderedOp<string mnemonic, list<Trait> traits = []>
    : Tile_InternalOp<mnemonic, traits # [MemoryEffects<[MemRead, MemWrite]>]>;

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

def Tile_AlignedOp : Tile_InternalOp<"aligned", [NoMemoryEffect, ViewLikeOpInterface,
                                         AllTypesMatch<["source", "result"]>]> {
  let summary = "States what the host has checked about a memref";
  let description = [{
    Its first element is 16-byte aligned, and its dynamic sizes are positive and
    within TMA's range. Its dynamic strides are multiples of 16 bytes within
    TMA's range, except that the last is 1 if no stride is statically 1. The dense
    dimension's size, if dynamic, is a multiple of 16 bytes too.
  }];
  let arguments = (ins Tile_Global:$source);
  let results = (outs Tile_Global:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getSource(); }
  }];
}

def Tile_KernelOp : Tile_OrderedOp<"kernel",
    [SingleBlock, NoTerminator, AutomaticAllocationScope]> {
  let summary = "What one block of threads runs";
  let description = [{
    The body uses host values directly until it is outlined, and is verified to
    be in its `form`. The schedule attributes start as the launch's, and the
    passes fill in the rest. A `fallback` kernel runs only for arguments that its
    faster twin cannot take.

    `helpers` has the threads that run each role other than the computing one. A
    helper of one thread has a warp to itself. `helper_threads` are launched for
    them all, and `registers` is the budget of a computing thread. With `recompute`,
    that leaves no room to keep shared addresses from trip to trip.

    With `parts`, a cluster of that many blocks runs each point. The barriers at
    which they meet are the last of `shared_bytes`. With `resident`, that many blocks
    share an SM's registers and shared memory. `starts_next` and `starts_early` are
    the launch's attributes of those names.

    A block allocates `tensor_columns` of tensor memory. With `pairs`, each gemm
    spans the two blocks of a cluster. With `serial_gemms`, tensor memory has room
    for only one future, and so each is fetched as soon as it is made.
  }];
  let arguments = !con((ins Optional<Index>:$clusters, Tile_Form:$form,
                            OptionalAttr<StrAttr>:$arch, OptionalAttr<I64Attr>:$sms,
                            UnitAttr:$fallback,
                            DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$helpers,
                            DefaultValuedAttr<I64Attr, "0">:$helper_threads,
                            OptionalAttr<I64Attr>:$registers, UnitAttr:$recompute,
                            DefaultValuedAttr<I64Attr, "0">:$shared_bytes,
                            OptionalAttr<I64Attr>:$parts,
                            OptionalAttr<I64Attr>:$starts_next, UnitAttr:$starts_early,
                            OptionalAttr<I64Attr>:$tensor_columns, UnitAttr:$pairs,
                            UnitAttr:$serial_gemms,
                            ConfinedAttr<OptionalAttr<I64Attr>, [IntPositive]>:$resident),
                       Tile_ScheduleAttrs);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $form (`clusters` $clusters^)? attr-dict-with-keyword $region
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The threads that compute one point of the grid together.
    int64_t getTeamThreads() { return *getThreads(); }
    int64_t getTeamCount() { return getTeams().value_or(1); }
    int64_t getConsumerThreads() { return getTeamThreads() * getTeamCount(); }
    int64_t getBlockThreads() { return getConsumerThreads() + getHelperThreads(); }
    int64_t getClusterSize();
    /// The default target, unless `arch` or `sms` say otherwise, with one block's
    /// share of an SM.
    GpuTarget getTarget();
  }];
}

def Tile_GridOp : Tile_GridLikeOp<"grid", [RecursiveMemoryEffects, Tile_Internal]> {
  let summary = "Runs its body for this block's share of a launch's grid";
  let arguments = gridArguments;
}

def Tile_RolesOp : Tile_OrderedOp<"roles",
    [SingleBlock, NoTerminator, HasParent<"KernelOp">]> {
  let summary = "Splits the block into the computing threads and their helpers";
  let regions = (region SizedRegion<1>:$consumers,
                        VariadicRegion<SizedRegion<1>>:$helpers);
  let assemblyFormat = "`helpers` $helpers `consumers` $consumers attr-dict";
  let hasVerifier = 1;
}

def Tile_BlockRankOp : Tile_InternalOp<"block_rank", [Pure]> {
  let summary = "This block's place in its cluster";
  let results = (outs Index:$result);
  let assemblyFormat = "attr-dict";
}

def Tile_MeetOp : Tile_OrderedOp<"meet"> {
  let summary = "A barrier among the computing threads of all the blocks of a point";
  let description = [{
    By itself it only lets a block `tile.send` to tiles that the others have read.
    With `global`, it lets writes to global memory follow their reads of it. With
    `publishes` too, it orders all accesses there, and so waits for TMA stores.
  }];
  let arguments = (ins UnitAttr:$global, UnitAttr:$publishes);
  let assemblyFormat = "attr-dict";
}

def Tile_SendOp : Tile_OrderedOp<"send", [Tile_Layouts<["getMainTile"]>]> {
  let summary = "Starts a store to a shared tile of the point's first block";
  let description = [{
    With `to_all`, it goes to every block of the point. A `tile.meet` must come
    before it, and the elements must have at least 32 bits.
  }];
  let arguments = (ins Tile_Registers:$value, Tile_SharedType:$tile,
                       UnitAttr:$to_all);
  let assemblyFormat = [{
    $value `,` $tile attr-dict `:` type($value) `to` qualified(type($tile))
  }];
  let hasVerifier = 1;
}

def Tile_ReceiveOp : Tile_OrderedOp<"receive"> {
  let summary = "Waits for the `bytes` that are sent to `tiles` after the last meeting";
  let arguments = (ins Arg<Variadic<Tile_SharedType>, "", [MemWrite]>:$tiles,
                       I64Attr:$bytes);
  let assemblyFormat = "$tiles attr-dict `:` qualified(type($tiles))";
}

//===----------------------------------------------------------------------===//
// Caches
//===----------------------------------------------------------------------===//

def Tile_PrefetchOp : Tile_OrderedOp<"prefetch"> {
  let summary = "Asks L2 for `bytes` of global memory, which are at most `most`";
  let arguments = (ins Index:$address, Index:$bytes, I64Attr:$most);
  let assemblyFormat = "$address `,` $bytes attr-dict";
}

def Tile_StashOp : Tile_OrderedOp<"stash", [Tile_Layouts<["getMainTile"]>]> {
  let summary = "Puts a register tile aside, in one slot of `stash`";
  let description = [{
    Each thread writes its registers to bytes of its own, whatever elements they
    hold. So every access is a whole vector, and none needs a barrier.
  }];
  let arguments = (ins Tile_Registers:$value, Tile_SharedType:$stash, Index:$slot);
  let assemblyFormat = [{
    $value `,` $stash `[` $slot `]` attr-dict `:` type($value) `to` qualified(type($stash))
  }];
}

def Tile_UnstashOp : Tile_OrderedOp<"unstash"> {
  let summary = "The tile, of the same type and layout, that `tile.stash` put there";
  let arguments = (ins Tile_SharedType:$stash, Index:$slot);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $stash `[` $slot `]` attr-dict `:` qualified(type($stash)) `to` type($result)
  }];
}

//===----------------------------------------------------------------------===//
// Rings
//===----------------------------------------------------------------------===//

def Tile_BufferOp : Tile_InternalOp<"buffer"> {
  let summary = "Shared memory for `slots` tiles, at `offset` once allocated";
  let arguments = (ins DefaultValuedAttr<I64Attr, "1">:$slots,
                       OptionalAttr<I64Attr>:$offset);
  let results = (outs Res<Tile_SharedType, "", [MemAlloc]>:$result);
  let builders = [OpBuilder<(ins "SharedType":$type), [{
    $_state.addTypes(type);
  }]>];
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Tile_SharedMemoryOp : Tile_InternalOp<"shared_memory", [Pure]> {
  let summary = "All of the block's shared memory, as bytes";
  let results = (outs AnyMemRef:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Tile_SlotOp : Tile_InternalOp<"slot", [Pure, ViewLikeOpInterface,
                                   AllTypesMatch<["buffer", "result"]>]> {
  let summary = "One tile of a buffer";
  let arguments = (ins Tile_SharedType:$buffer, I32:$index);
  let results = (outs Tile_SharedType:$result);
  let assemblyFormat = "$buffer `[` $index `]` attr-dict `:` qualified(type($result))";
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getBuffer(); }
  }];
}

def Tile_RingOp : Tile_InternalOp<"ring", [HasParent<"KernelOp">]> {
  let summary = "A queue of `depth` slots from a writer to its readers";
  let description = [{
    The writer runs `tile.acquire`, its copies or stores, and `tile.commit`; the
    readers run `tile.wait`, their reads, and `tile.release`. Each of these takes
    the oldest slot that has not yet seen it. Any role may be either. A ring that
    nothing releases never blocks its writer, so other synchronisation must
    protect its tile.

    The fills of an `early` ring depend on nothing that the kernel writes, and so
    may move ahead as far as its slots allow. With `spare_depth`, a later pass may
    give it up to so many slots.
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntPositive]>:$depth, UnitAttr:$early,
                       OptionalAttr<I64Attr>:$offset, OptionalAttr<I64Attr>:$spare_depth);
  let results = (outs Res<Tile_RingType, "", [MemAlloc]>:$result);
  let builders = [OpBuilder<(ins "int64_t":$depth, "bool":$early), [{
    build($_builder, $_state, RingType::get($_builder.getContext()), depth, early,
          nullptr, nullptr);
  }]>];
  let assemblyFormat = "`depth` $depth attr-dict";
}

class Tile_RingUserOp<string mnemonic, string what>
    : Tile_OrderedOp<mnemonic> {
  let summary = what;
  let arguments = (ins Tile_RingType:$ring);
  let assemblyFormat = "$ring attr-dict";
}

def Tile_AcquireOp : Tile_RingUserOp<"acquire", "Waits for an empty slot"> {
  let results = (outs I32:$slot);
}
def Tile_CommitOp : Tile_RingUserOp<"commit", "Ends the writes to a slot">;
def Tile_WaitOp : Tile_RingUserOp<"wait", "Waits for a full slot"> {
  let results = (outs I32:$slot);
}
def Tile_ReleaseOp : Tile_RingUserOp<"release", "Hands a slot back">;
def Tile_SkipOp : Tile_RingUserOp<"skip", "Passes over another team's slot">;

def Tile_TeamOp : Tile_InternalOp<"team", [Pure]> {
  let summary = "The number of this thread's team";
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

def Tile_FirstWarpgroupOp : Tile_InternalOp<"first_warpgroup", [Pure]> {
  let summary = "Whether this thread is in the first warpgroup of its team";
  let description = [{
    It is the only scalar that differs within a team. A branch on it may read
    shared tiles and do gemms, and a barrier in it must stand on both sides.
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

def Tile_TakeTurnOp : Tile_OrderedOp<"take_turn"> {
  let summary = "Waits until the previous party has passed the turn on";
  let description = [{
    The parties are the kernel's teams or, if it has one, its warpgroups. The
    first starts with the turn.
  }];
  let assemblyFormat = "attr-dict";
}
def Tile_PassTurnOp : Tile_OrderedOp<"pass_turn"> {
  let summary = "Lets the next party take its turn";
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

def Tile_AsyncLoadOp : Tile_OrderedOp<"async_load",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     DeclareOpInterfaceMethods<Tile_AsyncOpInterface>]> {
  let summary = "Starts a copy into the slot that a ring's writer holds";
  let description = [{
    `bytes` is the size of one access by a thread. With `multicast`, the blocks
    of a cluster that differ only in those grid dimensions share the work.
  }];
  let arguments = !con(
    (ins Arg<Tile_Global, "", [MemRead]>:$memory,
         Arg<Tile_SharedType, "", [MemWrite]>:$tile, Tile_RingType:$ring),
    Tile_GatherArguments,
    (ins Tile_CopyMethod:$method, OptionalAttr<I64Attr>:$bytes,
         OptionalAttr<DenseI64ArrayAttr>:$multicast,
         OptionalAttr<Tile_Im2colAttr>:$im2col,
         OptionalAttr<Tile_BoxesAttr>:$boxes));
  let hasVerifier = 1;
  let assemblyFormat = !strconcat("$method $memory", [{
    `` custom<Gather>($offsets, type($offsets), $static_offsets, $edges, $static_edges)
    `,` $tile `,` $ring attr-dict `:` type($memory) `to` qualified(type($tile))
  }]);
  let extraClassDeclaration = [{
    bool isStore() { return false; }
    ::mlir::Value getRowIndices() { return findRows(getOffsets()); }
    ::mlir::Value getMovedTile() { return getTile(); }
  }];
}

def Tile_AsyncStoreOp : Tile_OrderedOp<"async_store",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     DeclareOpInterfaceMethods<Tile_AsyncOpInterface>]> {
  let summary = "Starts a copy from a shared tile to global memory";
  let description = "A `manual` store is one whose waits the program places. Only a tensor map can `add`.";
  let arguments = !con((ins Arg<Tile_SharedType, "", [MemRead]>:$tile,
                            Arg<Tile_Global, "", [MemWrite]>:$memory),
                       Tile_WindowArguments,
                       (ins Tile_CopyMethod:$method,
                            OptionalAttr<I64Attr>:$bytes, UnitAttr:$manual,
                            UnitAttr:$add,
                            OptionalAttr<Tile_BoxesAttr>:$boxes));
  let hasVerifier = 1;
  let assemblyFormat = !strconcat("$method $tile `,` $memory", Tile_WindowFormat, [{
    attr-dict `:` qualified(type($tile)) `to` type($memory)
  }]);
  let extraClassDeclaration = [{
    bool isStore() { return true; }
    ::mlir::Value getMovedTile() { return getTile(); }
  }];
}

def Tile_RelayOp : Tile_OrderedOp<"relay"> {
  let summary = "Copies a shared tile of bytes to one that is dense along the other dimension";
  let description = [{
    Any number of warps can do it, so a helper may. With `paired`, each 16 elements
    along the target's dense dimension land in the order 0, 1, 8, 9, 2, 3, 10, 11, …,
    in which the lanes of an accumulator hold its columns.
  }];
  let arguments = (ins Arg<Tile_SharedType, "", [MemRead]>:$source,
                       Arg<Tile_SharedType, "", [MemWrite]>:$target, UnitAttr:$paired);
  let assemblyFormat = [{
    $source `,` $target attr-dict `:` qualified(type($source)) `to` qualified(type($target))
  }];
  let hasVerifier = 1;
}

def Tile_StagedStoreOp : Tile_OrderedOp<"staged_store",
    [AttrSizedOperandSegments, Tile_WindowOpInterface,
     DeclareOpInterfaceMethods<Tile_AsyncOpInterface>]> {
  let summary = "Stores an accumulator through shared memory, in pieces";
  let description = [{
    Each warp sends its own rows through its own slots of `staging`, so no warp
    waits for another. It keeps the last `deferred` pieces in registers, for
    `tile.staged_flush` to send. TMA sends the pieces or, with `bytes`, the
    warp's own lanes do, that many bytes at a time. `boxes` has TMA's plan for
    each width of piece, the widest first.
  }];
  let arguments = !con((ins Tile_Registers:$value,
                            Arg<Tile_Global, "", [MemWrite]>:$memory,
                            Tile_SharedType:$staging),
                       Tile_WindowArguments, (ins UnitAttr:$add, OptionalAttr<I64Attr>:$bytes,
           DefaultValuedAttr<I64Attr, "0">:$deferred,
           OptionalAttr<TypedArrayAttrBase<Tile_BoxesAttr, "boxes">>:$boxes));
  let hasVerifier = 1;
  let assemblyFormat = !strconcat("$value `,` $memory", Tile_WindowFormat, [{
    `through` $staging attr-dict `:` type($value) `to` type($memory)
    `through` qualified(type($staging))
  }]);
  let extraClassDeclaration = [{
    bool isStore() { return true; }
    ::mlir::Value getMovedTile() { return getValue(); }
  }];
}

def Tile_StagedFlushOp : Tile_OrderedOp<"staged_flush"> {
  let summary = "Sends the next deferred piece of the staged stores, or `all` of them";
  let arguments = (ins UnitAttr:$all);
  let assemblyFormat = "attr-dict";
}

def Tile_StagedWaitOp : Tile_OrderedOp<"staged_wait"> {
  let summary = "Each warp waits for its staged stores: for their reads if `read`";
  let arguments = (ins UnitAttr:$read);
  let assemblyFormat = "attr-dict";
}

def Tile_SyncOp : Tile_OrderedOp<"sync"> {
  let summary = "A barrier among the threads of one team";
  let assemblyFormat = "attr-dict";
}

def Tile_ProxyFenceOp : Tile_OrderedOp<"proxy_fence"> {
  let summary = "Orders a thread's own accesses before later ones by TMA or wgmma";
  let description = "It covers shared memory and, with `global`, global memory too.";
  let arguments = (ins UnitAttr:$global);
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

def Tile_AsyncGemmOp : Tile_OrderedOp<"async_gemm",
    [DeclareOpInterfaceMethods<Tile_AsyncOpInterface>]> {
  let summary = "Starts a gemm on the tensor cores";
  let description = [{
    `acc` is a tile, or the future of an earlier gemm. Without it, the sum starts
    from zero. With `copy_a` or `copy_acc`, it works on a copy of those registers,
    which LLVM or ptxas might otherwise overwrite too early.

    A `staggered` gemm starts on the first columns of `acc` while the last are
    still being computed.

    In tensor memory, a new sum starts at `column`, and a register A goes to
    `a_column`.
  }];
  let arguments = (ins Arg<AnyTypeOf<[Tile_SharedType, Tile_Registers]>, "", [MemRead]>:$a,
                       Arg<Tile_SharedType, "", [MemRead]>:$b,
                       Optional<AnyTypeOf<[Tile_Registers, Tile_FutureType]>>:$acc,
                       UnitAttr:$transpose_a, UnitAttr:$transpose_b,
                       UnitAttr:$copy_a, UnitAttr:$copy_acc, UnitAttr:$staggered,
                       OptionalAttr<I64Attr>:$column, OptionalAttr<I64Attr>:$a_column);
  let results = (outs Tile_FutureType:$result);
  let builders = [OpBuilder<(ins "FutureType":$type, "::mlir::Value":$a,
      "::mlir::Value":$b, "::mlir::Value":$acc, "bool":$transposeA,
      "bool":$transposeB, CArg<"bool", "false">:$staggered), [{
    build($_builder, $_state, type, a, b, acc, transposeA, transposeB, false, false,
          staggered, nullptr, nullptr);
  }]>];
  let assemblyFormat = [{
    $a `,` $b (`,` $acc^)? attr-dict `:` type($a) `,` qualified(type($b))
    (`,` type($acc)^)? `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Tile_AwaitOp : Tile_OrderedOp<"await"> {
  let summary = "Waits until at most `pending` gemms run, and opens finished futures";
  let arguments = (ins I64Attr:$pending, Variadic<Tile_FutureType>:$futures);
  let results = (outs Variadic<Tile_Registers>:$results);
  let builders = [OpBuilder<(ins "int64_t":$pending, "::mlir::ValueRange":$futures)>];
  let assemblyFormat = [{
    `pending` $pending (`for` $futures^)? attr-dict
    (`:` type($futures)^ `->` type($results))?
  }];
  let hasVerifier = 1;
}

def Tile_IssueGemmOp : Tile_OrderedOp<"issue_gemm",
    [DeclareOpInterfaceMethods<Tile_AsyncOpInterface>]> {
  let summary = "Starts a gemm into a ring's slot of tensor memory";
  let description = [{
    The slots start at `column`. The product is added to the slot if `adds`, and
    otherwise replaces it. The commits and releases of the role that runs this
    take effect only when its gemms have ended.

    In a kernel with `pairs`, `b` is this block's half of the columns.
  }];
  let arguments = (ins Arg<Tile_SharedType, "", [MemRead]>:$a,
                       Arg<Tile_SharedType, "", [MemRead]>:$b, I32:$slot, I1:$adds,
                       I64Attr:$column, UnitAttr:$transpose_a, UnitAttr:$transpose_b);
  let assemblyFormat = [{
    $a `,` $b `into` $slot `adds` $adds attr-dict
    `:` qualified(type($a)) `,` qualified(type($b))
  }];
  let hasVerifier = 1;
}

def Tile_FetchSumOp : Tile_OrderedOp<"fetch_sum"> {
  let summary = "The tile in a ring's slot of tensor memory, or zeros unless `filled`";
  let arguments = (ins I32:$slot, I1:$filled, I64Attr:$column);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = "$slot `if` $filled attr-dict `:` type($result)";
}

def Tile_FinishOp : Tile_OrderedOp<"finish",
    [RangedTypesMatchWith<"the results have the tiles' types", "tiles", "results",
                          "$_self">]> {
  let summary = "The same tiles, which are computed before anything that follows starts";
  let arguments = (ins Variadic<Tile_Registers>:$tiles);
  let results = (outs Variadic<Tile_Registers>:$results);
  let assemblyFormat = "$tiles attr-dict `:` type($tiles)";
}

def Tile_ScaleOp : Tile_InternalOp<"scale", [Pure, Elementwise, SameOperandsAndResultType]> {
  let summary = "A product, which a warp skips if all of its `factors` are 1";
  let arguments = (ins RankedTensorOf<[F32]>:$tile, RankedTensorOf<[F32]>:$factors);
  let results = (outs RankedTensorOf<[F32]>:$result);
  let assemblyFormat = "$tile `,` $factors attr-dict `:` type($result)";
}

def Tile_MmaOp : Tile_InternalOp<"mma", [Pure, AllTypesMatch<["acc", "result"]>,
    Tile_Layouts<["sharesLayout", "inferOperandLayout", "getNativeLayout"]>]> {
  let summary = "`acc + a·b` by `mma.sync`, with all three in registers";
  let description = [{
    With `scalar`, each thread does the multiply-adds of its own elements, and so
    holds their whole rows of `a` and columns of `b`.
  }];
  let arguments = (ins Tile_Registers:$a, Tile_Registers:$b, Tile_Registers:$acc,
                       UnitAttr:$scalar);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $a `,` $b `,` $acc attr-dict `:` type($a) `,` type($b) `->` type($result)
  }];
}

def Tile_PartialReduceOp : Tile_InternalOp<"partial_reduce", [Pure, Tile_Layouts<[]>]> {
  let summary = "Reduces along `dim` as far as some threads can by themselves";
  let description = [{
    The result keeps the dimension, with one element for each thread digit that
    its layout still places there.
  }];
  let arguments = (ins Tile_ReduceKind:$kind, Tile_Registers:$source, I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $kind $source `dim` $dim attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_WarpFoldOp : Tile_CombiningOp<"warp_fold", [Tile_Internal]> {
  let summary = "Combines each run of `span` elements along `dim`, within a warp";
  let description = [{
    The results keep the dimension, with one element for each run. With no `span`,
    each warp combines all that it holds, in any order.
  }];
  let arguments = (ins Variadic<Tile_Registers>:$sources, I64Attr:$dim,
                       OptionalAttr<I64Attr>:$span);
  let results = (outs Variadic<Tile_Registers>:$results);
  let assemblyFormat = [{
    $sources `dim` $dim (`span` $span^)? attr-dict
    `:` type($sources) `to` type($results) custom<Combiner>($combiner)
  }];
}

def Tile_WarpScanOp : Tile_CombiningOp<"warp_scan", [Tile_Internal, AttrSizedOperandSegments,
    RangedTypesMatchWith<"the results have the sources' types", "sources", "results",
                         "$_self">]> {
  let summary = "Scans each run of `span` elements along `dim`, within a warp";
  let description = [{
    Each run but the first goes on from its element of `carries`. An `exclusive`
    scan leaves out each element itself, and so has junk in its first.
  }];
  let arguments = (ins Variadic<Tile_Registers>:$sources, Variadic<Tile_Registers>:$carries,
                       I64Attr:$dim, I64Attr:$span, UnitAttr:$exclusive);
  let results = (outs Variadic<Tile_Registers>:$results);
  let assemblyFormat = [{
    $sources (`from` `(` $carries^ `:` type($carries) `)`)? `dim` $dim `span` $span
    attr-dict `:` type($sources) custom<Combiner>($combiner)
  }];
}

def Tile_PartOp : Tile_InternalOp<"part",
    [Pure, Tile_Layouts<["inferOperandLayout", "inferMainLayout"]>]> {
  let summary = "The elements of a register tile from `offset` on, along `dim`";
  let description = [{
    From offset 0, the result may be the longer, and then ends in junk.
  }];
  let arguments = (ins Tile_Registers:$source, I64Attr:$dim, I64Attr:$offset);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $source `dim` $dim `from` $offset attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Whether no element would leave its thread, if both tiles had `layout`.
    bool isLocal(const ThreadLayout &layout);
  }];
}

def Tile_JoinOp : Tile_InternalOp<"join",
    [Pure, Tile_Layouts<["inferOperandLayout", "inferMainLayout"]>]> {
  let summary = "Register tiles one after another, along `dim`";
  let arguments = (ins Variadic<Tile_Registers>:$sources, I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $sources `dim` $dim attr-dict `:` type($sources) `to` type($result)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Whether no element would leave its thread, if all tiles had `layout`.
    bool isLocal(const ThreadLayout &layout);
  }];
}

def Tile_HeldOp : Tile_InternalOp<"held", [Pure, Tile_Layouts<["getMainTile", "getNativeLayout"]>]> {
  let summary = "The elements of a register tile that this thread holds";
  let description = [{
    Until copies are lowered, every thread gets the whole tile.
  }];
  let arguments = (ins Tile_Registers:$source);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($results)";
}

def Tile_ShuffleOp : Tile_InternalOp<"shuffle", [Pure, Tile_Layouts<[]>]> {
  let summary = "The same tile in a layout that differs only within each warp";
  let arguments = (ins Tile_Registers:$source);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($result)";
  let hasVerifier = 1;
}

#endif // TILEDIALECT_IR_SCHEDULEDOPS_TD
