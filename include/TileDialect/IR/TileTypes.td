//===- TileTypes.td - Types -----------------------------------------------===//

#ifndef TILEDIALECT_IR_TILETYPES_TD
#define TILEDIALECT_IR_TILETYPES_TD

include "TileDialect/IR/TileBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"

class Tile_Type<string name, string typeMnemonic, list<Trait> traits = []>
    : TypeDef<Tile_Dialect, name, traits> {
  let mnemonic = typeMnemonic;
}

def Tile_SharedType : Tile_Type<"Shared", "shared", [ShapedTypeInterface]> {
  let summary = "a tile in shared memory";
  let description = [{
    A reference to a tile of static shape in the block's shared memory, such as
    `!tile.shared<128x64xf16>`. It cannot pass through `iter_args`, `select`
    or a yield. The compiler chooses its layout.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape,
                        "::mlir::Type":$elementType,
                        OptionalParameter<"SharedLayoutAttr">:$layout,
                        OptionalParameter<"ShapeAttr">:$named_extents);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::llvm::ArrayRef<int64_t>":$shape,
        "::mlir::Type":$elementType, CArg<"SharedLayoutAttr", "{}">:$layout), [{
      return $_get(elementType.getContext(), shape, elementType, layout, ShapeAttr());
    }]>,
    TypeBuilder<(ins "::llvm::ArrayRef<int64_t>":$shape, "::mlir::Type":$elementType,
        "SharedLayoutAttr":$layout), [{
      return $_get($_ctxt, shape, elementType, layout, ShapeAttr());
    }]>];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool hasRank() const { return true; }
    ::mlir::ShapedType cloneWith(std::optional<::llvm::ArrayRef<int64_t>> shape,
                                 ::mlir::Type elementType) const {
      return get(shape.value_or(getShape()), elementType);
    }

    /// These two are for a type whose extents have no names.
    static ::llvm::LogicalResult verify(
        ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError,
        ::llvm::ArrayRef<int64_t> shape, ::mlir::Type elementType, SharedLayoutAttr layout) {
      return verify(emitError, shape, elementType, layout, ShapeAttr());
    }
    static ::llvm::LogicalResult verifyInvariants(
        ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError,
        ::llvm::ArrayRef<int64_t> shape, ::mlir::Type elementType, SharedLayoutAttr layout) {
      return verify(emitError, shape, elementType, layout);
    }
  }];
}

def Tile_RingType : Tile_Type<"Ring", "ring"> {
  let summary = "internal: the barriers that hand slots from writer to reader";
}

def Tile_FutureType : Tile_Type<"Future", "future"> {
  let summary = "internal: the result of a gemm that may still be running";
  let parameters = (ins "::mlir::RankedTensorType":$tile);
  let assemblyFormat = "`<` $tile `>`";
}

def Tile_TensorMapType : Tile_Type<"TensorMap", "tensor_map"> {
  let summary = "internal: a TMA tensor map that the host has encoded";
}

def Tile_Registers : Type<CPred<"::mlir::tiles::mayBeRegisterTile($_self)">,
    "a tensor of static shape, with rank 1 to 12 and 1 to 2^20 elements",
    "::mlir::RankedTensorType">;
def Tile_Global : Type<CPred<"::mlir::tiles::isGlobalMemRef($_self)">,
    "a ranked memref with a strided layout", "::mlir::MemRefType">;

#endif // TILEDIALECT_IR_TILETYPES_TD
