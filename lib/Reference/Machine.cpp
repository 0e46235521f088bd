//===- Machine.cpp - What lowered code calls back into --------------------===//

#include "Machine.h"

#include "TileDialect/IR/TileDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <cstdlib>
#include <cstring>

using namespace mlir;
using namespace mlir::tiles;

static thread_local Machine *running = nullptr;

std::optional<harness::Element> mlir::tiles::getRunnerElement(Type type) {
  if (isEncodedElement(type))
    return harness::Element::I8;
  return harness::parseElement(llvm::formatv("{0}", type).str());
}

//===----------------------------------------------------------------------===//
// Emitting code
//===----------------------------------------------------------------------===//

Value mlir::tiles::emitAddress(ImplicitLocOpBuilder &builder,
                               const void *address) {
  Value bits = LLVM::ConstantOp::create(builder, builder.getI64Type(),
                                        reinterpret_cast<intptr_t>(address));
  return LLVM::IntToPtrOp::create(
      builder, LLVM::LLVMPointerType::get(builder.getContext()), bits);
}

Value mlir::tiles::emitCall(ImplicitLocOpBuilder &builder, const void *function,
                            Type result, ValueRange operands) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(builder.getContext()),
      llvm::to_vector(operands.getTypes()));
  SmallVector<Value> all = {emitAddress(builder, function)};
  llvm::append_range(all, operands);
  return LLVM::CallOp::create(builder, type, all).getResult();
}

Value mlir::tiles::emitElementAddress(ImplicitLocOpBuilder &builder,
                                      const void *array, Type element,
                                      Value index) {
  Value base = emitAddress(builder, array);
  return LLVM::GEPOp::create(builder, base.getType(), element, base,
                             ValueRange(index));
}

static Value emitWord(ImplicitLocOpBuilder &builder, Value scalar) {
  Type word = builder.getI64Type();
  Type type = scalar.getType();
  if (type.isIndex())
    return arith::IndexCastOp::create(builder, word, scalar);
  if (isa<FloatType>(type))
    scalar = arith::BitcastOp::create(
        builder, builder.getIntegerType(type.getIntOrFloatBitWidth()), scalar);
  if (scalar.getType() == word)
    return scalar;
  return arith::ExtUIOp::create(builder, word, scalar);
}

void Machine::emitStep(ImplicitLocOpBuilder &builder, ValueRange operands,
                       Action action) {
  Step &step = steps.emplace_back(Step{builder.getLoc(), std::move(action),
                                       std::vector<int64_t>(operands.size())});
  for (auto [operand, word] : llvm::zip(operands, step.operands)) {
    Value bits = emitWord(builder, operand);
    LLVM::StoreOp::create(builder, bits, emitAddress(builder, &word));
  }
  emitCall(builder, reinterpret_cast<const void *>(&perform), Type(),
           emitAddress(builder, &step));
}

void Machine::emitCheck(ImplicitLocOpBuilder &builder, Value condition,
                        std::string message) {
  emitStep(builder, condition,
           [message = std::move(message)](ArrayRef<int64_t> holds) {
             return holds.front() ? harness::Error() : harness::Error(message);
           });
}

reference::Array &Machine::createView(ShapedType type) {
  harness::Layout layout = harness::Layout::getDense(
      getRunnerElement(type.getElementType()).value_or(harness::Element::I64),
      type.getShape().vec());
  return arrays.emplace_back(
      reference::Array{layout.type, layout.sizes, layout.strides});
}

reference::Array &Machine::createArray(ShapedType type) {
  reference::Array &array = createView(type);
  array.data =
      storage.emplace_back(array.getNumElements() * getBytes(array.type))
          .data();
  return array;
}

//===----------------------------------------------------------------------===//
// Running it
//===----------------------------------------------------------------------===//

void Machine::report(Location where, const Twine &message) const {
  if (!noise.isOn())
    emitError(where, message);
}

// Compiled code has no way to return early, and nothing to clean up, so a
// failure jumps over its frames.
// NOLINTBEGIN(cert-err52-cpp, modernize-avoid-setjmp-longjmp)

void Machine::perform(const Step *step) {
  if (harness::Error error = step->action(step->operands))
    running->report(step->location, error.getMessage());
  else
    return;
  std::longjmp(running->exit, 1);
}

void *Machine::allocate(size_t bytes) {
  // Zeroed memory costs nothing until it is touched.
  void *address = std::calloc(std::max<size_t>(bytes, 1), 1);
  if (!address) {
    running->report(running->location,
                    "cannot allocate " + Twine(bytes) + " bytes");
    std::longjmp(running->exit, 1);
  }
  if (running->undefined)
    std::memset(address, running->undefined, bytes);
  running->allocations.insert(address);
  return address;
}

void Machine::release(void *address) {
  if (running->allocations.erase(address))
    std::free(address);
}

static bool finishes(void (*entry)(void **), void **arguments,
                     std::jmp_buf &exit) {
  if (setjmp(exit))
    return false;
  entry(arguments);
  return true;
}

// NOLINTEND(cert-err52-cpp, modernize-avoid-setjmp-longjmp)

LogicalResult Machine::run(void (*entry)(void **), void **arguments,
                           uint8_t undefinedByte, uint64_t noiseSeed) {
  noise.start(noiseSeed);
  undefined = undefinedByte;
  running = this;
  bool finished = finishes(entry, arguments, exit);
  running = nullptr;
  for (void *address : std::exchange(allocations, {}))
    std::free(address);
  footprints.clear();
  partFootprints.clear();
  return success(finished);
}
