//===- Storage.cpp - Which values take registers --------------------------===//

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isInRegisters(Type type) {
  return isa<RankedTensorType, FutureType>(type);
}

static bool isCheap(Value tile, int &budget) {
  Operation *op = tile.getDefiningOp();
  if (!op || --budget < 0 ||
      !(isa<arith::ArithDialect>(op->getDialect()) ||
        isa<tensor::SplatOp, ElementOpInterface>(op)))
    return false;
  return llvm::all_of(op->getOperands(), [&](Value operand) {
    return !isInRegisters(operand.getType()) || isCheap(operand, budget);
  });
}

bool tiles::isCheap(Value tile) {
  constexpr int kBudget = 24;
  int budget = kBudget;
  return ::isCheap(tile, budget);
}

bool tiles::isAllZeros(Value tile) {
  return matchPattern(tile, m_AnyZeroFloat()) || matchPattern(tile, m_Zero());
}

static bool isRenaming(Operation *op) {
  return isa_and_nonnull<BroadcastOp, TransposeOp, ReshapeOp, PartOp>(op);
}

bool tiles::staysInThread(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return isa<MemRefType>(load.getMemory().getType());
  return op->hasTrait<OpTrait::Elementwise>() || isRenaming(op) ||
         isa<ElementOpInterface, arith::ConstantOp, tensor::SplatOp, JoinOp,
             HeldOp>(op);
}

bool tiles::isFloating(Operation *op) {
  if (op->getNumRegions() || !op->getNumResults() || !isMemoryEffectFree(op))
    return false;
  return isRenaming(op) || llvm::none_of(op->getResultTypes(), isInRegisters) ||
         isCheap(op->getResult(0));
}

Value tiles::getHome(Value value) {
  if (!isInRegisters(value.getType()))
    return nullptr;
  while (isRenaming(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  if (auto await = value.getDefiningOp<AwaitOp>())
    return await.getFutures()[cast<OpResult>(value).getResultNumber()];
  return isCheap(value) ? Value() : value;
}

int64_t tiles::getTileBytes(Type tile) {
  return cast<ShapedType>(tile).getNumElements() * getElementBytes(tile);
}

AwaitOp tiles::findEnd(AsyncGemmOp gemm) {
  uint64_t younger = 0;
  for (Operation *op = gemm->getNextNode(); op; op = op->getNextNode()) {
    if (auto await = dyn_cast<AwaitOp>(op);
        await && await.getPending() <= younger)
      return await;
    younger += isa<AsyncGemmOp>(op);
  }
  return nullptr;
}

int64_t tiles::getRegisterCount(Type type) {
  if (auto future = dyn_cast<FutureType>(type))
    type = future.getTile();
  int64_t elements =
      getThreadLayout(type).getElementCount(cast<ShapedType>(type).getShape());
  return llvm::divideCeilSigned(elements * getElementBytes(type),
                                kRegisterBytes);
}

bool tiles::makesLargeTile(Operation *op) {
  constexpr int64_t kSmallTile = 8;
  return llvm::any_of(op->getResultTypes(), [](Type type) {
    return isRegisterTile(type) && getRegisterCount(type) > kSmallTile;
  });
}

bool tiles::fillsRegisters(Type tile) {
  auto type = cast<RankedTensorType>(tile);
  return isStorableElement(type.getElementType()) &&
         getThreadLayout(type).getElementCount(type.getShape()) *
                 getElementBytes(type) % kRegisterBytes ==
             0;
}

bool tiles::followsFrom(Value tile, function_ref<bool(Operation *)> isSource) {
  llvm::SetVector<Value> sources;
  sources.insert(tile);
  constexpr size_t kMostSources = 32;
  for (size_t next = 0; next < std::min(sources.size(), kMostSources); ++next) {
    auto result = dyn_cast<OpResult>(sources[next]);
    Operation *op = result ? result.getOwner() : nullptr;
    if (!op)
      continue;
    if (isSource(op))
      return true;
    if (op->hasTrait<OpTrait::Elementwise>())
      sources.insert_range(op->getOperands());
    if (auto branch = dyn_cast<scf::IfOp>(op))
      for (scf::YieldOp side : {branch.thenYield(), branch.elseYield()})
        sources.insert(side.getOperand(result.getResultNumber()));
  }
  return false;
}
