//===- ParameterOps.td - Parameters and generic functions -----------------===//

#ifndef TILEDIALECT_IR_PARAMETEROPS_TD
#define TILEDIALECT_IR_PARAMETEROPS_TD

include "TileDialect/IR/TileAttrs.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_ParamOp : Tile_Op<"param", [Symbol, HasParent<"::mlir::ModuleOp">]> {
  let summary = "A named integer, flag or element type, with its default";
  let description = [{
    `-D NAME=VALUE` gives it another value, and `tile-tune` tries its `choices`.
    Types name it in a `#tile.shape`, and ops get it from a `tile.constant`.

    ```mlir
    tile.param @rows = 128 choices [64, 128, 256]
    tile.param @causal = false
    tile.param @stored = bf16
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       AnyAttrOf<[I64Attr, BoolAttr, TypeAttr]>:$value,
                       OptionalAttr<ArrayAttr>:$choices);
  let assemblyFormat = [{
    $sym_name `=` custom<Literal>($value) (`choices` $choices^)? attr-dict
  }];
  let hasVerifier = 1;
}

def Tile_ConstantOp : Tile_Op<"constant", [Pure]> {
  let summary = "A constant whose value or shape follows from parameters";
  let description = [{
    The value is a real number, `inf`, `-inf`, or an expression as in `#tile.shape`.
    The result is a scalar, or a register tile that has the value everywhere.

    ```mlir
    %half = tile.constant rows / 2 : index
    %is_causal = tile.constant causal : i1
    %zero = tile.constant 0.0 : tensor<?x64xf32, #tile.shape<rows>>
    ```
  }];
  let arguments = (ins AnyAttr:$value);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Tile_CallOp : Tile_Op<"call", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a private function that is generic over shapes";
  let description = [{
    A name that stands alone in a `#tile.shape` of the function's signature, and
    is no parameter, takes its value from the call's types. The body uses it like
    a parameter. The call is replaced by the body, so it cannot be recursive.

    ```mlir
    !any = tensor<?x?xf32, #tile.shape<rows, columns>>
    func.func private @halve(%x: !any) -> !any {
      %half = tile.constant 0.5 : !any
      %y = arith.mulf %x, %half : !any
      return %y : !any
    }
    ...
    %y = tile.call @halve(%x) : (tensor<8x64xf32>) -> tensor<8x64xf32>
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    $callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $results)
  }];
}

#endif // TILEDIALECT_IR_PARAMETEROPS_TD
