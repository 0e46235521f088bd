//===- Emitter.h - Scalar arithmetic and control flow, briefly ------------===//

#ifndef TILEDIALECT_TRANSFORMS_EMITTER_H
#define TILEDIALECT_TRANSFORMS_EMITTER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace mlir::tiles {

/// A builder for integer arithmetic that folds as it goes.
class Emitter : public ImplicitLocOpBuilder {
public:
  /// Inserts before `op`, at its location.
  explicit Emitter(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// A value, or a literal that takes the type of the other operand.
  struct Operand {
    Operand(Value value) : value(value) {}
    Operand(int64_t literal) : literal(literal) {}
    Value value;
    int64_t literal = 0;
  };

  Value constant(Type type, int64_t value);
  Value i1(bool value) { return constant(getI1Type(), value); }
  Value i32(int64_t value) { return constant(getI32Type(), value); }
  Value i64(int64_t value) { return constant(getI64Type(), value); }
  Value index(int64_t value) { return constant(getIndexType(), value); }
  Value materialize(OpFoldResult value);

  /// Extends with the sign, or truncates.
  Value convert(Value value, Type type);
  Value toI32(Value value) { return convert(value, getI32Type()); }
  Value toI64(Value value) { return convert(value, getI64Type()); }
  Value toIndex(Value value) { return convert(value, getIndexType()); }

  Value add(Value a, Operand b) { return binary<arith::AddIOp>(a, b); }
  Value sub(Value a, Operand b) { return binary<arith::SubIOp>(a, b); }
  Value mul(Value a, Operand b) { return binary<arith::MulIOp>(a, b); }
  /// Division is unsigned, and `min` and `max` are signed.
  Value div(Value a, Operand b) { return binary<arith::DivUIOp>(a, b); }
  Value rem(Value a, Operand b) { return binary<arith::RemUIOp>(a, b); }
  Value ceilDiv(Value a, Operand b) { return binary<arith::CeilDivUIOp>(a, b); }
  Value min(Value a, Operand b) { return binary<arith::MinSIOp>(a, b); }
  Value max(Value a, Operand b) { return binary<arith::MaxSIOp>(a, b); }
  Value clamp(Value a, Operand low, Operand high) {
    return min(max(a, low), high);
  }
  Value both(Value a, Operand b) { return binary<arith::AndIOp>(a, b); }
  Value either(Value a, Operand b) { return binary<arith::OrIOp>(a, b); }
  Value flip(Value a, Operand b) { return binary<arith::XOrIOp>(a, b); }
  Value shiftLeft(Value a, Operand b) { return binary<arith::ShLIOp>(a, b); }
  Value shiftRight(Value a, Operand b) { return binary<arith::ShRUIOp>(a, b); }

  Value eq(Value a, Operand b) {
    return compare(arith::CmpIPredicate::eq, a, b);
  }
  Value lt(Value a, Operand b) {
    return compare(arith::CmpIPredicate::slt, a, b);
  }
  Value le(Value a, Operand b) {
    return compare(arith::CmpIPredicate::sle, a, b);
  }
  Value ge(Value a, Operand b) {
    return compare(arith::CmpIPredicate::sge, a, b);
  }
  /// Whether `0 <= a < b`, for a `b` that is not negative.
  Value below(Value a, Operand b) {
    return compare(arith::CmpIPredicate::ult, a, b);
  }
  Value isMultiple(Value a, int64_t powerOfTwo) {
    return eq(both(a, powerOfTwo - 1), 0);
  }
  Value select(Value condition, Value a, Operand b);

  /// A variable of one thread, which LLVM will keep in a register.
  Value declare(Value initial);
  Value read(Value variable);
  void write(Value variable, Value value);

  /// An `scf.if`, unless the condition is a constant.
  void when(Value condition, function_ref<void()> then,
            function_ref<void()> otherwise = {});
  /// An `scf.for` with no carried values.
  void loop(Value lower, Operand upper, Operand step,
            function_ref<void(Value)> body);

private:
  Value resolve(Operand operand, Type type) {
    return operand.value ? operand.value : constant(type, operand.literal);
  }
  template <typename OpT>
  Value binary(Value a, Operand b) {
    return createOrFold<OpT>(a, resolve(b, a.getType()));
  }
  Value compare(arith::CmpIPredicate predicate, Value a, Operand b);
};

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_EMITTER_H
