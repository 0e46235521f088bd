//===- TileInterfaces.td - Op interfaces ----------------------------------===//

#ifndef TILEDIALECT_IR_TILEINTERFACES_TD
#define TILEDIALECT_IR_TILEINTERFACES_TD

include "mlir/IR/OpBase.td"

def Tile_WindowOpInterface : OpInterface<"WindowOpInterface"> {
  let cppNamespace = "::mlir::tiles";
  let description = "An op that can move a tile to or from global memory.";
  let methods = [
    InterfaceMethod<"The memory that the op names: a memref, or a shared tile "
                    "if it touches no global memory.",
                    "::mlir::Value", "getMemory">,
    InterfaceMethod<"The shared or register tile that is moved.",
                    "::mlir::Value", "getMovedTile">,
    InterfaceMethod<"Whether the tile moves into the memory.",
                    "bool", "isStore">,
    InterfaceMethod<"One offset for each dimension of the memref.",
                    "::llvm::SmallVector<::mlir::OpFoldResult>",
                    "getMixedOffsets", (ins), [{
      return getMixedValues($_op.getStaticOffsets(), $_op.getOffsets(),
                            $_op.getContext());
    }]>,
    InterfaceMethod<"The edges that `until` gives, if any.",
                    "::llvm::SmallVector<::mlir::OpFoldResult>",
                    "getMixedEdges", (ins), [{
      return getMixedValues($_op.getStaticEdges(), $_op.getEdges(),
                            $_op.getContext());
    }]>,
    InterfaceMethod<"When L2 should give up the window's lines, if it is told.",
                    "::mlir::StringAttr", "getEvictAttr">];
}

def Tile_EvictAttr : StringBasedAttr<
    CPred<[{::llvm::isa<::mlir::StringAttr>($_self) &&
            (::llvm::cast<::mlir::StringAttr>($_self) == "first" ||
             ::llvm::cast<::mlir::StringAttr>($_self) == "last")}]>,
    "the string 'first' or 'last'">;

defvar Tile_WindowArguments = (ins
  Variadic<Index>:$offsets,
  DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_offsets,
  Variadic<Index>:$edges,
  DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_edges,
    OptionalAttr<Tile_EvictAttr>:$evict);
defvar Tile_WindowFormat =
    " `` custom<Window>($offsets, $static_offsets, $edges, $static_edges) ";

#endif // TILEDIALECT_IR_TILEINTERFACES_TD
