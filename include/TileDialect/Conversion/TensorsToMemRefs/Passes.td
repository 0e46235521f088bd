//===- Passes.td - From what a front end exports to memrefs ---------------===//

#ifndef TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_TD
#define TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_TD

include "mlir/Pass/PassBase.td"

def TileExpandScans : Pass<"tile-expand-scans", "::mlir::ModuleOp"> {
  let summary = "Turns torch-mlir's `tm_tensor.scan` into linalg";
  let description = [{
    A `linalg.generic` combines each element with the 31 before it. The next does
    the same with elements that are 32 apart, and so on until the whole length is
    spanned. For a dynamic length, the third takes all that are 1,024 apart.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];
}

def TilePrepareModule : Pass<"tile-prepare-module", "::mlir::ModuleOp"> {
  let summary = "Inlines calls, and applies the options of a whole module";
  let description = [{
    A function on tensors is inlined even if it is marked `no_inline`. In a
    module that has one, private symbols that nothing uses are dropped.
  }];
  let options = [
    Option<"entryName", "entry-name", "std::string", "",
           "A new name for the one public function, or for `main`">,
    Option<"tf32", "tf32", "bool", "false",
           "Let every product of f32 use tf32">,
    Option<"tf32x3", "tf32x3", "bool", "false",
           "Let every linalg product of f32 be three products of tf32">,
    Option<"assumeAligned", "assume-aligned", "bool", "false",
           "Compile no fallback kernels; a call that needs one fails">,
    ListOption<"bounds", "bound", "std::string",
               "What a dynamic size can be, as ARG.DIM=MIN..MAX/DIVISOR">];
  let dependentDialects = ["::mlir::tiles::TileDialect"];
}

def TileBufferize : Pass<"tile-bufferize", "::mlir::ModuleOp"> {
  let summary = "Turns functions on tensors into functions on memrefs";
  let description = [{
    Each tensor argument becomes a memref that is never written, and each result
    a last parameter. Upstream's bufferization converts the body, after each op
    has been given a buffer of its own, so that `--linalg-to-tile` sees the same
    flow of values. An element that the host would have read only to pass it
    on, such as a slice's offset, is read in the body that needs it.

    ```mlir
    func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> { ... }
    ```

    becomes

    ```mlir
    func.func @f(%x: memref<8xf32>, %y: memref<8xf32> {tile.name = "result0"})
        attributes {tile.relaxed} { ... }
    ```
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::tiles::TileDialect"];
}

#endif // TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_TD
