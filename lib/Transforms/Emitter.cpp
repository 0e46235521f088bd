//===- Emitter.cpp - Scalar arithmetic and control flow, briefly ----------===//

#include "TileDialect/Transforms/Emitter.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

Value Emitter::constant(Type type, int64_t value) {
  return arith::ConstantOp::create(*this, getIntegerAttr(type, value));
}

Value Emitter::materialize(OpFoldResult value) {
  auto dynamic = dyn_cast<Value>(value);
  return dynamic ? dynamic : index(*getConstantIntValue(value));
}

Value Emitter::convert(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  // Upstream folds a round trip through a narrower type to nothing, which loses
  // the truncation; so an index only ever converts to and from i64.
  if (from.isIndex())
    return convert(createOrFold<arith::IndexCastOp>(getI64Type(), value), type);
  if (type.isIndex())
    return createOrFold<arith::IndexCastOp>(type, toI64(value));
  if (from.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return createOrFold<arith::ExtSIOp>(type, value);
  return createOrFold<arith::TruncIOp>(type, value);
}

Value Emitter::compare(arith::CmpIPredicate predicate, Value a, Operand b) {
  return createOrFold<arith::CmpIOp>(predicate, a, resolve(b, a.getType()));
}

Value Emitter::select(Value condition, Value a, Operand b) {
  return createOrFold<arith::SelectOp>(condition, a, resolve(b, a.getType()));
}

Value Emitter::declare(Value initial) {
  Value variable =
      memref::AllocaOp::create(*this, MemRefType::get({}, initial.getType()));
  write(variable, initial);
  return variable;
}

Value Emitter::read(Value variable) {
  return memref::LoadOp::create(*this, variable);
}

void Emitter::write(Value variable, Value value) {
  memref::StoreOp::create(*this, value, variable);
}

void Emitter::when(Value condition, function_ref<void()> then,
                   function_ref<void()> otherwise) {
  if (std::optional<int64_t> known = getConstantIntValue(condition)) {
    if (*known)
      then();
    else if (otherwise)
      otherwise();
    return;
  }
  auto branch =
      scf::IfOp::create(*this, condition, static_cast<bool>(otherwise));
  InsertionGuard guard(*this);
  setInsertionPoint(branch.thenYield());
  then();
  if (otherwise) {
    setInsertionPoint(branch.elseYield());
    otherwise();
  }
}

void Emitter::loop(Value lower, Operand upper, Operand step,
                   function_ref<void(Value)> body) {
  Value end = resolve(upper, lower.getType());
  auto op =
      scf::ForOp::create(*this, lower, end, resolve(step, lower.getType()));
  InsertionGuard guard(*this);
  setInsertionPoint(op.getBody()->getTerminator());
  body(op.getInductionVar());
}
