//===- TileInterfaces.td - Op interfaces ----------------------------------===//

#ifndef TILEDIALECT_IR_TILEINTERFACES_TD
#define TILEDIALECT_IR_TILEINTERFACES_TD

include "TileDialect/IR/TileTypes.td"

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
      ::llvm::ArrayRef<int64_t> literals = $_op.getStaticOffsets();
      return getMixedValues(literals, $_op.getOffsets().take_front(
          ::llvm::count_if(literals, ::mlir::ShapedType::isDynamic)), $_op.getContext());
    }]>,
    InterfaceMethod<"The indices that place the tile's rows, or null.",
                    "::mlir::Value", "getRowIndices", (ins), "", [{ return {}; }]>,
    InterfaceMethod<"The edges that `until` gives, if any.",
                    "::llvm::SmallVector<::mlir::OpFoldResult>",
                    "getMixedEdges", (ins), [{
      return getMixedValues($_op.getStaticEdges(), $_op.getEdges(),
                            $_op.getContext());
    }]>,
    InterfaceMethod<"When L2 should give up the window's lines, if it is told.",
                    "::mlir::StringAttr", "getEvictAttr">];
}

def Tile_AsyncOpInterface : OpInterface<"AsyncOpInterface"> {
  let cppNamespace = "::mlir::tiles";
  let description = [{
    An op whose accesses may outlast it. Which memory any op reads and writes is
    told by its memory effects on its operands. Without this interface, its own
    threads make those accesses.
  }];
  let methods = [InterfaceMethod<"What carries them out.",
                                 "::mlir::tiles::Agent", "getAgent">];
}

def Tile_LayoutOpInterface : OpInterface<"LayoutOpInterface"> {
  let cppNamespace = "::mlir::tiles";
  let description = [{
    An op that relates the layouts of register tiles: that of each operand to
    that of its main tile. An op with the `Elementwise` trait, or with no tile
    among its operands, does not need it.
  }];
  defvar Layout = "::std::optional<::mlir::tiles::ThreadLayout>";
  defvar Known = (ins "::mlir::OpOperand &":$use,
                      "const ::mlir::tiles::ThreadLayout &":$known);
  let methods = [
    InterfaceMethod<"The tile that the op makes, or else moves.",
                    "::mlir::Value", "getMainTile", (ins), "",
                    [{ return $_op->getResult(0); }]>,
    InterfaceMethod<"Whether the operand must have the main tile's type.",
                    "bool", "sharesLayout", (ins "::mlir::OpOperand &":$use), "",
                    [{ return false; }]>,
    InterfaceMethod<"The layout that the operand needs, given the main tile's.",
                    Layout, "inferOperandLayout", Known, "",
                    [{ return ::std::nullopt; }]>,
    InterfaceMethod<"The main tile's layout that follows from the operand's.",
                    Layout, "inferMainLayout", Known, "",
                    [{ return ::std::nullopt; }]>,
    InterfaceMethod<"The layout that the op's instruction gives the main tile.",
                    Layout, "getNativeLayout", (ins "int64_t":$threads), "",
                    [{ return ::std::nullopt; }]>];
}

def Tile_ElementOpInterface : OpInterface<"ElementOpInterface"> {
  let cppNamespace = "::mlir::tiles";
  let description = [{
    A pure op with one result, each element of which follows from one element of
    each operand and from its own index. That is all that lowering must know.
  }];
  let methods = [
    InterfaceMethod<"Turns an index of the result into one of the operand.",
                    "void", "mapToOperand",
                    (ins "::mlir::OpOperand &":$use,
                         "::mlir::tiles::Coordinates &":$index), "", [{ return; }]>,
    InterfaceMethod<"Computes an element with `arith` and `math` ops. `getIndex` "
                    "gives its index along a dimension, as an `i32`.",
                    "::mlir::Value", "buildElement",
                    (ins "::mlir::ImplicitLocOpBuilder &":$builder,
                         "::mlir::ValueRange":$elements,
                         "::llvm::function_ref<::mlir::Value(int64_t)>":$getIndex)>];
}

class Tile_Layouts<list<string> methods>
    : DeclareOpInterfaceMethods<Tile_LayoutOpInterface, methods>;
class Tile_Elements<list<string> methods = []>
    : DeclareOpInterfaceMethods<Tile_ElementOpInterface, methods>;

def Tile_EvictAttr : StringBasedAttr<
    CPred<[{::llvm::isa<::mlir::StringAttr>($_self) &&
            (::llvm::cast<::mlir::StringAttr>($_self) == "first" ||
             ::llvm::cast<::mlir::StringAttr>($_self) == "last")}]>,
    "the string 'first' or 'last'">;

defvar Tile_WindowLimits = (ins
  DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_offsets,
  Variadic<Index>:$edges,
  DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$static_edges,
  OptionalAttr<Tile_EvictAttr>:$evict);
defvar Tile_WindowArguments = !con((ins Variadic<Index>:$offsets), Tile_WindowLimits);
// A copy's rows follow its offsets. One more group of operands would change the
// generic form, in which programs are stored.
defvar Tile_GatherArguments = !con(
  (ins Variadic<AnyTypeOf<[Index, Tile_Registers]>>:$offsets), Tile_WindowLimits);
defvar Tile_WindowFormat =
    " `` custom<Window>($offsets, $static_offsets, $edges, $static_edges) ";

#endif // TILEDIALECT_IR_TILEINTERFACES_TD
