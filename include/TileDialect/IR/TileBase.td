//===- TileBase.td - The tile dialect -------------------------------------===//

#ifndef TILEDIALECT_IR_TILEBASE_TD
#define TILEDIALECT_IR_TILEBASE_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_Dialect : Dialect {
  let name = "tile";
  // Upstream has a function named `mlir::tile`.
  let cppNamespace = "::mlir::tiles";
  let summary = "Sequential programs over tiles, for NVIDIA tensor cores";
  let description = [{
    A program is an ordinary `func.func` on memrefs and scalars that holds host
    code and any number of `tile.launch` ops. Inside a launch, data lives in
    three places:

    | Storage | Type | Nature |
    |---|---|---|
    | Global memory | `memref`, with any strided layout | reference |
    | Shared memory | `!tile.shared<128x64xf16>` | reference |
    | Registers | `tensor<128x256xf32>` | SSA value |

    Elementwise work is `arith`, `math` and `tensor.splat` on tensors.
    `tensor.extract_slice` takes a part of a register tile, `tensor.concat` joins
    several, and `tensor.extract` gives one element. What they name must lie inside
    the tile, and only their offsets may vary at run time. Control flow is
    `scf.for`, `scf.while` and `scf.if` on scalars, which `memref.dim` and
    `memref.load` can also supply.

    An access to global memory names a *window*: one offset for each dimension
    of the memref. The tile covers the trailing dimensions, and the leading
    ones have extent 1. Elements outside the memref, or at or past the edges that `until` gives, read as zero and are never written. Any such
    access takes `{evict = "first"}` or `{evict = "last"}`, which tell the L2
    cache when to give up the window's lines, and change only speed.

    `{tile.name = "A"}` on a function argument names it in headers and messages.
    `{tile.bounds = [ {dim = 0, min = 1, max = 256, divisor = 8} ]}` says what a dynamic
    size of the argument can be, for `--linalg-to-tile` to plan by and each call to check.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasRegionArgAttrVerify = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    /// On a function argument: its name in headers and messages.
    static constexpr ::llvm::StringLiteral kNameAttr = "tile.name";
    /// On a function argument: what is known of its dynamic sizes.
    static constexpr ::llvm::StringLiteral kBoundsAttr = "tile.bounds";
    /// On a launch, or an op around it: which of its two kernels it needs.
    static constexpr ::llvm::StringLiteral kAlignedAttr = "tile.aligned";
    /// On a launch: with at most so many points, it starts the next one at once.
    static constexpr ::llvm::StringLiteral kStartsNextAttr = "tile.starts_next";
    /// On a launch: it has time to prefetch while the one before it runs.
    static constexpr ::llvm::StringLiteral kStartsEarlyAttr = "tile.starts_early";
    /// On a `gpu.module`: it holds kernels that this compiler outlined.
    static constexpr ::llvm::StringLiteral kKernelsAttr = "tile.kernels";
    /// On a kernel's pointer argument: the tensor map is passed by value.
    static constexpr ::llvm::StringLiteral kTensorMapAttr = "tile.tensor_map";
    /// On a module: passes say what they chose, in remarks.
    static constexpr ::llvm::StringLiteral kExplainAttr = "tile.explain";
    /// On a public function: the parameters of its C entry.
    static constexpr ::llvm::StringLiteral kSignatureAttr = "tile.signature";
    /// Internal, on a function: its linalg ops came from tensors, and have
    /// those ops' freedom with numbers.
    static constexpr ::llvm::StringLiteral kRelaxedAttr = "tile.relaxed";
    /// Internal, on an op in a kernel: its `#tile.step`.
    static constexpr ::llvm::StringLiteral kStepAttr = "tile.step";
    /// On a `cf.assert`: only launches rely on it, so a failure is the call's
    /// status whatever else the host does.
    static constexpr ::llvm::StringLiteral kStatusAttr = "tile.status";

  private:
    void registerAttributes();
    void registerTypes();
    void registerProgramOps();
    void registerScheduledOps();
    void registerHostOps();

  public:
  }];
}

class Tile_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tile_Dialect, mnemonic, traits>;

// An op that only the passes make.
def Tile_Internal : NativeOpTrait<"Internal"> {
  let cppNamespace = "::mlir::tiles";
}
class Tile_InternalOp<string mnemonic, list<Trait> traits = []>
    : Tile_Op<mnemonic, traits # [Tile_Internal]>;

// An op on several tiles of one shape, whose region combines their elements.
class Tile_CombiningOp<string mnemonic, list<Trait> traits = []>
    : Tile_Op<mnemonic, traits # [Pure, IsolatedFromAbove, SingleBlock]> {
  let regions = (region SizedRegion<1>:$combiner);
  let hasRegionVerifier = 1;
}

// A loop over a grid of up to three dimensions, in any order.
class Tile_GridLikeOp<string mnemonic, list<Trait> traits = []>
    : Tile_Op<mnemonic, traits # [AttrSizedOperandSegments, SingleBlock,
                                  NoTerminator]> {
  dag gridArguments = (ins
    Variadic<Index>:$bounds, DenseI64ArrayAttr:$static_bounds,
    Variadic<Index>:$steps, DenseI64ArrayAttr:$static_steps);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    unsigned getRank() { return getStaticBounds().size(); }
    ::llvm::SmallVector<::mlir::OpFoldResult> getMixedBounds() {
      return getMixedValues(getStaticBounds(), getBounds(), getContext());
    }
    ::llvm::SmallVector<::mlir::OpFoldResult> getMixedSteps() {
      return getMixedValues(getStaticSteps(), getSteps(), getContext());
    }
  }];
}

// The choices that change a launch's speed and never its meaning.
defvar Tile_ScheduleAttrs = (ins
  OptionalAttr<I64Attr>:$threads,
  OptionalAttr<BoolAttr>:$warp_specialize,
  OptionalAttr<BoolAttr>:$persistent,
  OptionalAttr<I64ArrayAttr>:$cluster,
  OptionalAttr<I64Attr>:$group,
  OptionalAttr<BoolAttr>:$overlap,
  OptionalAttr<BoolAttr>:$take_turns,
  OptionalAttr<I64Attr>:$teams,
    OptionalAttr<BoolAttr>:$dependent_launch);

#endif // TILEDIALECT_IR_TILEBASE_TD
