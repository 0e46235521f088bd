//===- ComputeOps.td - Arithmetic on tiles --------------------------------===//

#ifndef TILEDIALECT_IR_COMPUTEOPS_TD
#define TILEDIALECT_IR_COMPUTEOPS_TD

include "TileDialect/IR/TileAttrs.td"
include "TileDialect/IR/TileInterfaces.td"
include "TileDialect/IR/TileTypes.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_RightOperand : Type<Or<[Tile_SharedType.predicate, Tile_Registers.predicate]>,
    "a tile in shared memory or in registers", "::mlir::tiles::SharedType">;

def Tile_GemmOp : Tile_Op<"gemm", [AllTypesMatch<["acc", "result"]>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    Tile_Layouts<["sharesLayout", "inferOperandLayout", "getNativeLayout"]>]> {
  let summary = "`acc + a·b`, as a new value";
  let description = [{
    `a` is M×K and `b` is K×N, each in shared memory or registers.
    `transpose_a` and `transpose_b` say that the operand is stored transposed.
    Integers are signed. The order of the sum is unspecified.

    | Operands | Accumulator |
    |---|---|
    | `f16` | `f32` or `f16` |
    | `bf16`, `f32` | `f32` |
    | `f8E4M3FN` and `f8E5M2`, in any mix | `f32` or `f16` |
    | `i8` | `i32` |
    | `f64` | `f64` |

    Beside an operand of `f16` or `bf16`, the other may be `i4`, `i8` or fp8, and
    beside one of `i8` it may be `i4`. It is then widened, which is exact.

    Two attributes trade accuracy for speed. `tf32` lets `f32` operands lose the
    low 13 bits of their mantissas. `fast_accumulate` lets fp8 products be summed
    in the tensor cores' own accumulator, which keeps about 14 bits; without it,
    their sum is added to `acc` in full precision once for each gemm.

    ```mlir
    %next = tile.gemm %a, %b, %acc {transpose_b}
        : !tile.shared<128x64xbf16>, !tile.shared<256x64xbf16> -> tensor<128x256xf32>
    ```
  }];
  let arguments = (ins AnyTypeOf<[Tile_SharedType, Tile_Registers]>:$a,
                       Tile_RightOperand:$b, Tile_Registers:$acc,
                       UnitAttr:$transpose_a, UnitAttr:$transpose_b,
                       UnitAttr:$tf32, UnitAttr:$fast_accumulate);
  let results = (outs Tile_Registers:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$a, "::mlir::Value":$b,
      "::mlir::Value":$acc, CArg<"bool", "false">:$transposeA,
      CArg<"bool", "false">:$transposeB), [{
    build($_builder, $_state, acc.getType(), a, b, acc, transposeA, transposeB,
          false, false);
  }]>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// `b`, wherever it is. `getB` is only for one in shared memory.
    ::mlir::TypedValue<::mlir::ShapedType> getRhs() {
      return ::llvm::cast<::mlir::TypedValue<::mlir::ShapedType>>(getBMutable().get());
    }
    /// The wider of the operands' element types.
    ::mlir::Type getFactorType();
    /// The extent K that the product sums over.
    int64_t getDepth() {
      return getRhs().getType().getShape()[getTransposeB() ? 1 : 0];
    }
  }];
}

def Tile_ReduceOp : Tile_Op<"reduce", [Pure, Tile_Layouts<["inferMainLayout"]>]> {
  let summary = "Removes a dimension with `add`, `max` or `min`";
  let description = [{
    The source has rank 2 or more; reshape a vector to `1xN` to reduce it.
    Integers are signed, `max` and `min` treat NaN as `arith.maxnumf` does, and
    the order of a sum is unspecified.

    ```mlir
    %max = tile.reduce max %s dim 1 : tensor<128x64xf32> to tensor<128xf32>
    ```
  }];
  let arguments = (ins Tile_ReduceKind:$kind, Tile_Registers:$source, I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $kind $source `dim` $dim attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_FoldOp : Tile_CombiningOp<"fold", [Tile_Layouts<["inferMainLayout"]>]> {
  let summary = "Removes a dimension from several tiles at once, with a combiner";
  let description = [{
    The combiner takes an element of each source, and then a later one of each. It
    must be associative, since it is applied as a tree, and it holds only `arith`
    and `math` ops on values of its own. `commutative` lets it take the elements in
    any order, which is faster. Sources of rank 1 give scalars.

    ```mlir
    %best, %at = tile.fold %x, %j dim 1 commutative
        : tensor<16x256xf32>, tensor<16x256xi32> to tensor<16xf32>, tensor<16xi32>
        combine (%a: f32, %i: i32, %b: f32, %k: i32) {
      %more = arith.cmpf ogt, %b, %a : f32
      ...
      tile.yield %value, %index : f32, i32
    }
    ```
  }];
  let arguments = (ins Variadic<Tile_Registers>:$sources, I64Attr:$dim,
                       UnitAttr:$commutative);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    $sources `dim` $dim (`commutative` $commutative^)? attr-dict
    `:` type($sources) `to` type($results) custom<Combiner>($combiner)
  }];
}

def Tile_ScanOp : Tile_CombiningOp<"scan", [Tile_Layouts<["sharesLayout"]>,
    RangedTypesMatchWith<"the results have the sources' types", "sources", "results",
                         "$_self">]> {
  let summary = "Each element, combined with all those before it along a dimension";
  let description = [{
    The combiner is as in `tile.fold`. This one solves `h[t] = a[t]·h[t-1] + x[t]`:

    ```mlir
    %decay, %h = tile.scan %a, %x dim 1 : tensor<4x512xf32>, tensor<4x512xf32>
        combine (%a0: f32, %h0: f32, %a1: f32, %h1: f32) {
      %both = arith.mulf %a0, %a1 : f32
      %next = math.fma %a1, %h0, %h1 : f32
      tile.yield %both, %next : f32, f32
    }
    ```
  }];
  let arguments = (ins Variadic<Tile_Registers>:$sources, I64Attr:$dim);
  let results = (outs Variadic<Tile_Registers>:$results);
  let assemblyFormat = [{
    $sources `dim` $dim attr-dict `:` type($sources) custom<Combiner>($combiner)
  }];
}

def Tile_InterleaveOp : Tile_Op<"interleave", [Pure, SameTypeOperands]> {
  let summary = "Takes elements from several tiles in turn, along a dimension";
  let description = [{
    It undoes `tensor.extract_slice`s that have a stride.

    ```mlir
    %pairs = tile.interleave %even, %odd dim 1 : tensor<32x64xf32> to tensor<32x128xf32>
    ```
  }];
  let arguments = (ins Variadic<Tile_Registers>:$sources, I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Tile_BroadcastOp : Tile_Op<"broadcast",
    [Pure, Tile_Layouts<["inferOperandLayout"]>, Tile_Elements<["mapToOperand"]>]> {
  let summary = "Inserts a dimension, along which the source is repeated";
  let description = [{
    ```mlir
    %all = tile.broadcast %max dim 1 : tensor<128xf32> to tensor<128x64xf32>
    ```
  }];
  let arguments = (ins Tile_Registers:$source, I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $source `dim` $dim attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_IotaOp : Tile_Op<"iota", [Pure, Tile_Elements<>]> {
  let summary = "Each element's index along a dimension";
  let description = [{
    ```mlir
    %j = tile.iota dim 1 : tensor<128x64xi32>
    ```
  }];
  let arguments = (ins I64Attr:$dim);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = "`dim` $dim attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Tile_TransposeOp : Tile_Op<"transpose",
    [Pure, Tile_Layouts<["inferOperandLayout", "inferMainLayout"]>,
     Tile_Elements<["mapToOperand"]>]> {
  let summary = "Permutes the dimensions of a register tile";
  let description = [{
    Dimension `i` of the result is dimension `permutation[i]` of the source.

    ```mlir
    %t = tile.transpose %x [1, 0] : tensor<32x64xf32> to tensor<64x32xf32>
    ```
  }];
  let arguments = (ins Tile_Registers:$source, DenseI64ArrayAttr:$permutation);
  let results = (outs Tile_Registers:$result);
  let assemblyFormat = [{
    $source $permutation attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_ReshapeOp : Tile_Op<"reshape",
    [Pure, Tile_Layouts<["inferOperandLayout", "inferMainLayout"]>]> {
  let summary = "The same elements, in row-major order, under another shape";
  let description = [{
    On a register tile it gives a new value, and on a shared tile a view. A
    shared source must be contiguous within its allocation.

    ```mlir
    %rows = tile.reshape %a : !tile.shared<4x32x64xf16> to !tile.shared<128x64xf16>
    ```
  }];
  let arguments = (ins AnyTypeOf<[Tile_SharedType, Tile_Registers]>:$source);
  let results = (outs AnyTypeOf<[Tile_SharedType, Tile_Registers]>:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($result)";
  let hasVerifier = 1;
}

#endif // TILEDIALECT_IR_COMPUTEOPS_TD
