//===- TorchOps.td - What torch-mlir leaves beside linalg -----------------===//

#ifndef TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_TD
#define TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TorchDialect : Dialect {
  let name = "tm_tensor";
  let cppNamespace = "::mlir::tiles::torch";
  let summary = "The part of torch-mlir's dialect that the tools read";
}

def Torch_ScanOp : Op<TorchDialect, "scan",
    [Pure, SingleBlock, AllTypesMatch<["input", "output", "result"]>]> {
  let summary = "Combines each element with all before it along `dimension`";
  let arguments = (ins AnyRankedTensor:$input, AnyRankedTensor:$output,
                       AnyRankedTensor:$first, I64Attr:$dimension,
                       BoolAttr:$inclusive);
  let results = (outs AnyRankedTensor:$result, AnyRankedTensor:$total);
  let regions = (region SizedRegion<1>:$combiner);
  let assemblyFormat = [{
    `dimension` `(` $dimension `)` `inclusive` `(` $inclusive `)` attr-dict
    `ins` `(` $input `:` type($input) `)`
    `outs` `(` $output `,` $first `:` type($output) `,` type($first) `)`
    $combiner `->` type($result) `,` type($total)
  }];
}

def Torch_YieldOp : Op<TorchDialect, "yield",
    [Pure, Terminator, HasParent<"ScanOp">]> {
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "attr-dict $value `:` type($value)";
}

#endif // TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_TD
