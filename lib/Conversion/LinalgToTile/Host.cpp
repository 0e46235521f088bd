//===- Host.cpp - A graph's sizes and buffers, as host values -------------===//

#include "Host.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

Value IndexBuilder::materialize(OpFoldResult index) {
  return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), index);
}

Value IndexBuilder::compare(arith::CmpIPredicate predicate, OpFoldResult left,
                            OpFoldResult right) {
  Value first = materialize(left), second = materialize(right);
  return builder.createOrFold<arith::CmpIOp>(predicate, first, second);
}

OpFoldResult IndexBuilder::select(Value condition, OpFoldResult chosen,
                                  OpFoldResult otherwise) {
  Value first = materialize(chosen), second = materialize(otherwise);
  return getAsOpFoldResult(
      builder.createOrFold<arith::SelectOp>(condition, first, second));
}

Type tiles::getStoredType(Type element) {
  if (isStorableElement(element))
    return element;
  return IntegerType::get(element.getContext(),
                          getElementBytes(element) * CHAR_BIT);
}

Operation *Host::getLaunch() const {
  return builder.getInsertionBlock()->getParent()->getParentOfType<LaunchOp>();
}

OpFoldResult Host::getAtom(Expr atom) {
  if (atom->kind == Kind::Scalar)
    return atom->value;
  if (atom->kind == Kind::Quotient) {
    OpFoldResult dividend = get(atom->indices[0]);
    return math.create<arith::FloorDivSIOp>(
        dividend,
        math.create<arith::MaxSIOp>(get(atom->indices[1]), math.get(1)));
  }
  Value &value = metadata[atom];
  if (!value) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointAfterValue(atom->value);
    value =
        atom->kind == Kind::Size
            ? Value(memref::DimOp::create(builder, atom->value, atom->number))
            : memref::ExtractStridedMetadataOp::create(builder, atom->value)
                  .getStrides()[atom->number];
  }
  return value;
}

OpFoldResult Host::get(const Index &index) {
  OpFoldResult sum = math.get(0);
  for (const Index::Term &term : llvm::reverse(index.getTerms())) {
    OpFoldResult product = math.get(term.factor);
    for (Expr atom : term.atoms)
      product = math.multiply(getAtom(atom), product);
    sum = math.add(sum, product);
  }
  return sum;
}

Index Host::getSize(OpFoldResult number) {
  Expr size = pool.getScalar(math.materialize(number));
  size->isSize = true;
  return pool.getIndex(size);
}

/// Lists the sizes of the function's arguments that `value` is computed from.
static std::string describeSizes(Value value) {
  llvm::SetVector<Value> values;
  values.insert(value);
  std::set<std::pair<unsigned, int64_t>> sizes;
  FunctionOpInterface function;
  for (size_t next = 0; next < values.size(); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (!op)
      continue;
    auto size = dyn_cast<memref::DimOp>(op);
    auto argument = size ? dyn_cast<BlockArgument>(size.getSource()) : nullptr;
    if (argument && size.getConstantIndex() &&
        argument.getOwner()->isEntryBlock() &&
        isa<FunctionOpInterface>(argument.getOwner()->getParentOp())) {
      function = cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
      sizes.emplace(argument.getArgNumber(), *size.getConstantIndex());
    }
    values.insert_range(op->getOperands());
  }
  SmallVector<std::string> parts;
  for (auto [index, dim] : sizes) {
    parts.push_back(llvm::formatv("dimension {0} of argument {1}", dim, index));
    if (auto name = function.getArgAttrOfType<StringAttr>(
            index, TileDialect::kNameAttr))
      parts.back() += " (" + name.str() + ")";
  }
  if (parts.empty())
    return "";
  return llvm::formatv(": see {0} of {1}", llvm::join(parts, " and "),
                       function.getName());
}

void Host::check(const Requirement &requirement) {
  using arith::CmpIPredicate;
  if (requirement.points == 0)
    return;
  Operation *source = requirement.source;
  builder.setLoc(source->getLoc());
  Value holds = math.compare(requirement.isEquality ? CmpIPredicate::eq
                                                    : CmpIPredicate::sge,
                             get(requirement.value), math.get(0));
  Value isEmpty =
      math.compare(CmpIPredicate::eq, get(requirement.points), math.get(0));
  require(source, builder.createOrFold<arith::OrIOp>(holds, isEmpty),
          "the sizes do not agree", describeSizes(holds));
}

void Host::require(Operation *source, Value holds, StringRef failure,
                   StringRef detail) {
  std::string message =
      llvm::formatv("{0} in the '{1}'", failure, source->getName());
  if (auto place = source->getLoc()->findInstanceOf<FileLineColLoc>())
    message += llvm::formatv(" at line {0}", place.getLine());
  cf::AssertOp::create(builder, source->getLoc(), holds, message + detail.str())
      ->setAttr(TileDialect::kStatusAttr, builder.getUnitAttr());
}

void Host::allocate(const Buffer *temporary) {
  if (memories.contains(temporary))
    return;
  auto sizes = llvm::map_to_vector(
      temporary->sizes, [&](const Index &size) { return get(size); });
  memories[temporary] = memref::AllocOp::create(
      builder, sizes, getStoredType(temporary->element));
}

void Host::release(const Buffer *temporary) {
  memref::DeallocOp::create(builder, memories.at(temporary));
}

Value Host::getMemory(const Buffer *buffer) {
  if (buffer->isTemporary() || memories.contains(buffer))
    return memories.at(buffer);
  if (isStorableElement(buffer->element))
    return buffer->memory;
  // No op of upstream's views a memref as one of another element type.
  Type type = cast<MemRefType>(buffer->memory.getType())
                  .clone(getStoredType(buffer->element));
  return UnrealizedConversionCastOp::create(builder, type, buffer->memory)
      .getResult(0);
}

Value Host::makeView(const Buffer *buffer, OpFoldResult offset,
                     ArrayRef<Dim> dims) {
  Value memory = getMemory(buffer);
  SmallVector<unsigned> permutation;
  for (const Dim &dim : dims) {
    for (auto [own, size, stride] :
         llvm::enumerate(buffer->sizes, buffer->strides)) {
      if (stride == dim.stride && !llvm::is_contained(permutation, own) &&
          isEqualConstantIntOrValue(get(size), dim.size)) {
        permutation.push_back(own);
        break;
      }
    }
  }
  if (isZeroInteger(offset) && permutation.size() == dims.size() &&
      dims.size() == buffer->sizes.size()) {
    if (llvm::is_sorted(permutation))
      return memory;
    return memref::TransposeOp::create(
        builder, memory,
        AffineMapAttr::get(
            AffineMap::getPermutationMap(permutation, builder.getContext())));
  }
  return reinterpret(memory, offset, dims);
}

void Host::restride(const Buffer *buffer) {
  SmallVector<Dim> dims;
  for (auto [size, stride] : llvm::zip_equal(buffer->sizes, buffer->strides))
    dims.push_back({get(size), stride});
  Value view = reinterpret(getMemory(buffer), math.get(0), dims);
  memories[buffer] = view;
}

Value Host::reinterpret(Value memory, OpFoldResult offset, ArrayRef<Dim> dims) {
  offset = math.add(memref::ExtractStridedMetadataOp::create(builder, memory)
                        .getConstifiedMixedOffset(),
                    offset);
  SmallVector<OpFoldResult> sizes, strides;
  for (const Dim &dim : dims) {
    sizes.push_back(dim.size);
    strides.push_back(get(dim.stride));
  }
  auto layout = StridedLayoutAttr::get(builder.getContext(),
                                       decomposeMixedValues(offset).first[0],
                                       decomposeMixedValues(strides).first);
  MemRefType type = MemRefType::Builder(cast<MemRefType>(memory.getType()))
                        .setShape(decomposeMixedValues(sizes).first)
                        .setLayout(layout);
  return memref::ReinterpretCastOp::create(builder, type, memory, offset, sizes,
                                           strides);
}
