//===- Atomics.cpp - Updating memory in one step --------------------------===//

#include "Atomics.h"

#include "Distribute.h"

using namespace mlir;
using namespace mlir::tiles;

static bool hasInstruction(ReduceKind kind, Type element,
                           const GpuTarget &target) {
  return element.isInteger() ||
         (kind == ReduceKind::Add && (target.hasFullBf16 || !element.isBF16()));
}

int64_t AtomicUpdate::getMostElements(const GpuTarget &target,
                                      Type element) const {
  if (element.isInteger() || element.isF64() ||
      !hasInstruction(kind, element, target))
    return 1;
  return (target.hasVectorAtomics && !isShared ? kVectorBytes
                                               : kRegisterBytes) /
         getElementBytes(element);
}

/// Loops on a compare-and-swap. It starts from a guess, since a plain load
/// would race with other threads.
static Value updateByExchange(Emitter &e, const AtomicUpdate &update,
                              Value address, Value predicate, Value element) {
  Type type = element.getType();
  Type bits = e.getIntegerType(type.getIntOrFloatBitWidth());
  Value zero = e.constant(bits, 0);
  auto loop = scf::WhileOp::create(e, bits, zero);
  OpBuilder::InsertionGuard guard(e);
  Value old =
      e.createBlock(&loop.getBefore(), {}, bits, e.getLoc())->getArgument(0);
  Value next =
      arith::getReductionOp(getArithKind(update.kind, type), e, e.getLoc(),
                            arith::BitcastOp::create(e, type, old), element);
  next = arith::BitcastOp::create(e, bits, next);
  std::string text = llvm::formatv("@$5 atom.{0}.cas.b{1} $0, [$2], $3, $4;",
                                   update.isShared ? "shared" : "global",
                                   type.getIntOrFloatBitWidth());
  Value found = emitInlinePtx(e, text, bits,
                              {zero, e.toI64(address), old, next, predicate},
                              /*tied=*/1)[0];
  scf::ConditionOp::create(e, e.flip(e.eq(found, old), e.i1(true)), found);
  Block *again = e.createBlock(&loop.getAfter(), {}, bits, e.getLoc());
  scf::YieldOp::create(e, again->getArguments());
  e.setInsertionPointAfter(loop);
  return arith::BitcastOp::create(e, type, loop.getResult(0));
}

Values AtomicUpdate::emit(Emitter &e, const GpuTarget &target, Value address,
                          Value predicate, ArrayRef<Value> elements) const {
  Type type = elements[0].getType();
  if (!hasInstruction(kind, type, target))
    return {updateByExchange(e, *this, address, predicate, elements[0])};
  unsigned bits = type.getIntOrFloatBitWidth();
  Values data = bits == 16 ? packWords(e, elements) : Values(elements);
  StringRef letters = type.isBF16()             ? "bf"
                      : !type.isInteger()       ? "f"
                      : kind == ReduceKind::Add ? "u"
                                                : "s";
  size_t results = wantsOld ? data.size() : 0, first = 2 * results,
         next = first + data.size();
  auto list = [&](size_t from) {
    return data.size() > 1 ? getPtxList(from, data.size())
                           : "$" + std::to_string(from);
  };
  std::string text = llvm::formatv(
      "@${0} {1}.{2}.{3}{4}{5}{6}.{7}{8}{9} {10}[${11}], {12}{13};", next + 1,
      wantsOld ? "atom" : "red", isShared ? "shared" : "global",
      stringifyReduceKind(kind), bits == 16 ? ".noftz" : "",
      policy ? ".L2::cache_hint" : "",
      data.size() > 1 ? ".v" + std::to_string(data.size()) : "", letters, bits,
      elements.size() > data.size() ? "x2" : "", wantsOld ? list(0) + ", " : "",
      next, list(first), policy ? ", $" + std::to_string(next + 2) : "");
  Values operands;
  if (wantsOld)
    operands.assign(results, arith::ConstantOp::create(
                                 e, e.getZeroAttr(data[0].getType())));
  operands.append(data);
  operands.append({e.toI64(address), predicate});
  if (policy)
    operands.push_back(policy);
  Values old =
      emitInlinePtx(e, text, SmallVector<Type>(results, data[0].getType()),
                    operands, results);
  return bits == 16 ? unpackWords(e, old, type) : old;
}

bool tiles::isVectorUpdate(Operation *op) {
  auto instruction = dyn_cast<LLVM::InlineAsmOp>(op);
  return instruction && instruction.getAsmString().contains(".global.add") &&
         instruction.getAsmString().contains(".v");
}
