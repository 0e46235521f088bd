//===- BufferPlaces.cpp - Which memrefs are device memory -----------------===//

#include "BufferPlaces.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/ScheduledOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isMemRef(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

static auto getMemRefs(ValueRange values) {
  return llvm::filter_to_vector(values, isMemRef);
}

void tiles::walkHostOps(Operation *root,
                        function_ref<void(Operation *)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // Other people's kernels, and a nested module, are not ours to judge.
    if (op != root && isa<gpu::GPUModuleOp, ModuleOp>(op))
      return WalkResult::skip();
    visit(op);
    return isa<LaunchOp, KernelOp, gpu::LaunchOp>(op) ? WalkResult::skip()
                                                      : WalkResult::advance();
  });
}

std::optional<std::pair<Value, Value>> tiles::matchCopy(Operation *op) {
  if (!isa<memref::CopyOp, linalg::CopyOp>(op) || op->getNumOperands() != 2)
    return std::nullopt;
  Value source = op->getOperand(0), target = op->getOperand(1);
  if (!isGlobalMemRef(source.getType()) || !isGlobalMemRef(target.getType()) ||
      getElementTypeOrSelf(source) != getElementTypeOrSelf(target))
    return std::nullopt;
  return std::pair(source, target);
}

static bool isFill(Operation *op) {
  return isa<linalg::FillOp>(op) && op->getNumOperands() == 2 &&
         isGlobalMemRef(op->getOperand(1).getType()) &&
         op->getOperand(0).getType() == getElementTypeOrSelf(op->getOperand(1));
}

void BufferPlaces::join(Value left, Value right) {
  if (left && right && isMemRef(left) && isMemRef(right))
    buffers.unionSets(left, right);
}

Value BufferPlaces::getBuffer(Value memref) const {
  return buffers.contains(memref) ? buffers.getLeaderValue(memref) : memref;
}

void BufferPlaces::visitCall(Operation *op) {
  auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
      op, cast<func::CallOp>(op).getCalleeAttr());
  if (!callee || callee.isExternal()) {
    // It may be a library for the GPU, so the memref may be in either place.
    for (Value memref : getMemRefs(op->getOperands()))
      externalUses.emplace_back(memref, op);
    return;
  }
  for (auto [operand, argument] :
       llvm::zip(op->getOperands(), callee.getArguments()))
    join(operand, argument);
  for (Block &block : callee.getBody())
    if (auto exit = dyn_cast<func::ReturnOp>(block.getTerminator()))
      for (auto [returned, result] :
           llvm::zip(exit.getOperands(), op->getResults()))
        join(returned, result);
}

void BufferPlaces::visit(Operation *op) {
  SmallVector<Value> operands = getMemRefs(op->getOperands());
  SmallVector<Value> results = getMemRefs(op->getResults());
  if (isa<LaunchOp, KernelOp>(op)) {
    launchers.insert(op->getParentOfType<func::FuncOp>());
    op->walk([&](Operation *inner) {
      for (Value memref : getMemRefs(inner->getOperands()))
        deviceUses.emplace_back(memref, inner);
      if (isa<memref::GetGlobalOp>(inner))
        hostUses.emplace_back(inner->getResult(0), inner);
    });
  } else if (isa<func::CallOp>(op)) {
    visitCall(op);
  } else if (auto regions = dyn_cast<RegionBranchOpInterface>(op)) {
    RegionBranchSuccessorMapping mapping;
    regions.getSuccessorOperandInputMapping(mapping);
    for (auto &[operand, inputs] : mapping)
      for (Value input : inputs)
        join(operand->get(), input);
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, block] : llvm::enumerate(op->getSuccessors()))
      for (BlockArgument argument : block->getArguments())
        join(branch.getSuccessorOperands(index)[argument.getArgNumber()],
             argument);
  } else if (matchCopy(op) || isFill(op)) {
    transfers.push_back(op);
  } else if (isa<memref::AllocaOp, memref::GetGlobalOp>(op)) {
    // A constant can be in either place.
    if (!isConstantGlobal(op->getResult(0)))
      hostUses.emplace_back(op->getResult(0), op);
  } else if (isa<memref::DistinctObjectsOp>(op)) {
    for (auto [operand, result] : llvm::zip(operands, results))
      join(operand, result);
  } else if (isMemoryEffectFree(op)) {
    for (Value operand : operands)
      for (Value result : results)
        join(operand, result);
  } else if (!isa<memref::DeallocOp>(op) &&
             !isa_and_present<TileDialect, gpu::GPUDialect>(op->getDialect())) {
    for (Value memref : operands)
      hostUses.emplace_back(memref, op);
    if (!isa<memref::AllocOp>(op))
      for (Value memref : results)
        hostUses.emplace_back(memref, op);
  }
}

/// Each copy has buffers in one place, unless its sides are needed apart.
void BufferPlaces::spreadThroughCopies(Place place) {
  DenseMap<Value, SmallVector<std::pair<Value, Operation *>>> partners;
  for (Operation *op : transfers) {
    if (auto sides = matchCopy(op)) {
      Value source = getBuffer(sides->first), target = getBuffer(sides->second);
      partners[source].emplace_back(target, op);
      partners[target].emplace_back(source, op);
    }
  }
  SmallVector<Value> pending;
  for (auto &[buffer, use] : uses)
    if (use.*place)
      pending.push_back(buffer);
  while (!pending.empty())
    for (auto [partner, copy] : partners.lookup(pending.pop_back_val()))
      if (placeIfFree(partner, place, copy))
        pending.push_back(partner);
}

bool BufferPlaces::placeIfFree(Value memref, Place place, Operation *op) {
  Uses &use = uses[getBuffer(memref)];
  if (use.device || use.host)
    return false;
  use.*place = op;
  return true;
}

BufferPlaces::BufferPlaces(ModuleOp module, bool wholeProgram) {
  walkHostOps(module, [&](Operation *op) { visit(op); });
  for (auto [memref, op] : deviceUses)
    if (Uses &use = uses[getBuffer(memref)]; !use.device)
      use.device = op;
  for (auto [memref, op] : hostUses)
    if (Uses &use = uses[getBuffer(memref)]; !use.host)
      use.host = op;
  for (auto [memref, op] : externalUses)
    placeIfFree(memref, &Uses::host, op);
  spreadThroughCopies(&Uses::device);
  spreadThroughCopies(&Uses::host);
  // What our functions only fill or copy is an output like any other.
  for (Operation *op : transfers)
    if (wholeProgram || launchers.contains(op->getParentOfType<func::FuncOp>()))
      for (Value memref : getMemRefs(op->getOperands()))
        placeIfFree(memref, &Uses::device, op);
  spreadThroughCopies(&Uses::device);
}

LogicalResult BufferPlaces::verify() const {
  for (const auto &[buffer, use] : uses) {
    if (!use.device || !use.host)
      continue;
    InFlightDiagnostic error = emitError(use.host->getLoc())
                               << "'" << use.host->getName() << "' ";
    if (llvm::none_of(use.host->getOperands(), isMemRef))
      error << "gives host memory, which a launch cannot use; 'memref.copy' it "
               "to a 'memref.alloc', or pass it as an argument";
    else if (isa<linalg::LinalgOp>(use.host))
      error << "would touch device memory from the host; write it as a "
               "'tile.launch', or in a form that --linalg-to-tile takes";
    else
      error
          << "would touch device memory from the host; move it into a launch, "
             "or 'memref.copy' the data to a buffer that no launch uses";
    error.attachNote(use.device->getLoc()) << "the device uses the memref here";
    return error;
  }
  return success();
}
