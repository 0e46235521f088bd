//===- Machine.h - What lowered code calls back into ----------------------===//
//
// The code is compiled for this process alone, so it names the machine, its
// tiles and its steps by their addresses.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_REFERENCE_MACHINE_H
#define TILE_LIB_REFERENCE_MACHINE_H

#include "Semantics.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

#include <csetjmp>
#include <deque>
#include <functional>

namespace mlir::tiles {

namespace reference = ::tile::reference;
namespace harness = ::tile::harness;

std::optional<harness::Element> getRunnerElement(Type type);

class Machine {
public:
  /// The work of one op. It gets the op's scalar operands, each as 64 bits.
  using Action = std::function<harness::Error(ArrayRef<int64_t>)>;

  /// `location` is blamed for failures that belong to no op.
  explicit Machine(Location location) : location(location) {}

  /// Emits code that carries out `action`, and ends the run if that fails.
  void emitStep(ImplicitLocOpBuilder &builder, ValueRange operands,
                Action action);
  /// Emits code that ends the run unless `condition` holds.
  void emitCheck(ImplicitLocOpBuilder &builder, Value condition,
                 std::string message);

  /// A dense array that lives as long as the machine.
  reference::Array &createArray(ShapedType type);
  /// One with no elements of its own.
  reference::Array &createView(ShapedType type);

  /// Calls compiled code, and reports a failure at the op that had it.
  LogicalResult run(void (*entry)(void **), void **arguments, uint8_t undefined,
                    uint64_t noiseSeed);

  /// What `memref.alloc` and `memref.dealloc` call while a machine runs.
  static void *allocate(size_t bytes);
  static void release(void *address);

  reference::Footprints &getFootprints() { return footprints; }
  /// Those of the parts of the outermost split that is running.
  reference::Footprints &getPartFootprints() { return partFootprints; }
  reference::Noise &getNoise() { return noise; }
  /// Gives a copy that has its own site, and lives as long as the machine.
  template <typename Freedom>
  const Freedom &addSite(Freedom freedom) {
    freedom.site = noise.addSite();
    return std::get<std::deque<Freedom>>(freedoms).emplace_back(freedom);
  }
  /// The byte that everything undefined is made of in this run.
  const uint8_t &getUndefined() const { return undefined; }

private:
  struct Step {
    Location location;
    Action action;
    std::vector<int64_t> operands;
  };

  static void perform(const Step *step);
  void report(Location where, const Twine &message) const;

  Location location;
  std::deque<Step> steps;
  std::deque<reference::Array> arrays;
  std::deque<std::vector<char>> storage;
  reference::Footprints footprints, partFootprints;
  reference::Noise noise;
  std::tuple<std::deque<reference::OpFreedom>,
             std::deque<reference::SumFreedom>>
      freedoms;
  DenseSet<void *> allocations;
  uint8_t undefined = 0;
  std::jmp_buf exit{};
};

/// A constant pointer.
Value emitAddress(ImplicitLocOpBuilder &builder, const void *address);
/// Calls a function of this process. `result` may be null.
Value emitCall(ImplicitLocOpBuilder &builder, const void *function, Type result,
               ValueRange operands);
/// The address of element `index` of an array.
Value emitElementAddress(ImplicitLocOpBuilder &builder, const void *array,
                         Type element, Value index);

/// Makes each plain sum of a linalg op in f64, and rounds it once.
void widenSums(ModuleOp module, Machine &machine);

/// Leaves no tile op and no tensor: only scalars, memrefs, `scf` and steps.
LogicalResult lowerTiles(ModuleOp module, Machine &machine);

/// Leaves narrow floats only where they are moved, and no division that traps.
LogicalResult lowerScalars(ModuleOp module, Machine &machine);

/// Bufferizes a function that works on tensors, and makes its results its last
/// parameters. It marks such a function as relaxed.
LogicalResult lowerTensors(func::FuncOp function);

} // namespace mlir::tiles

#endif // TILE_LIB_REFERENCE_MACHINE_H
