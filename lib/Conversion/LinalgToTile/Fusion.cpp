//===- Fusion.cpp - Linalg ops that can share a launch --------------------===//

#include "Fusion.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::tiles;

/// How many unrelated ops a search passes over, which keeps the pass linear.
constexpr int kMaxDistance = 256;

//===----------------------------------------------------------------------===//
// Accesses, members and groups
//===----------------------------------------------------------------------===//

bool Access::dependsOn(unsigned loop) const {
  return llvm::any_of(
      indices, [&](AffineExpr index) { return index.isFunctionOfDim(loop); });
}

int64_t tiles::getCoefficient(AffineExpr index, std::optional<unsigned> loop) {
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return loop ? 0 : constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(index))
    return loop == dim.getPosition() ? 1 : 0;
  auto binary = cast<AffineBinaryOpExpr>(index);
  int64_t left = getCoefficient(binary.getLHS(), loop);
  return binary.getKind() == AffineExprKind::Add
             ? left + getCoefficient(binary.getRHS(), loop)
             : left * getCoefficient(binary.getRHS(), std::nullopt);
}

Access Member::getAccess(OpOperand &operand) const {
  Access access = {operand.get(), {}};
  for (AffineExpr index : op.getMatchingIndexingMap(&operand).getResults())
    access.indices.push_back(index.replaceDims(loops));
  return access;
}

Access Member::getOutput(int64_t index) const {
  return getAccess(*op.getDpsInitOperand(index));
}

SmallVector<Access> Member::getOutputs() const {
  return llvm::map_to_vector(llvm::seq(op.getNumDpsInits()),
                             [&](int64_t index) { return getOutput(index); });
}

SmallVector<Access> Member::getReads() const {
  SmallVector<Access> reads;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    if (isa<MemRefType>(operand->get().getType()) &&
        op.payloadUsesValueFromOperand(operand))
      reads.push_back(getAccess(*operand));
  return reads;
}

bool Member::writesZero() const {
  Value value = op.getBlock()->getTerminator()->getOperand(0);
  if (auto argument = dyn_cast<BlockArgument>(value);
      argument && argument.getOwner() == op.getBlock())
    value = op.getMatchingOpOperand(argument)->get();
  return matchPattern(value, m_Zero()) || matchPattern(value, m_PosZeroFloat());
}

SmallVector<Member> Group::getMembers() const {
  SmallVector<Member> members;
  if (initializer)
    members.push_back(*initializer);
  members.push_back(root);
  members.append(consumers);
  return members;
}

SmallVector<Access> Group::getAccesses() const {
  SmallVector<Access> accesses;
  for (const Member &member : getMembers()) {
    accesses.append(member.getReads());
    accesses.append(member.getOutputs());
  }
  return accesses;
}

bool Group::usesLoopIndices() const {
  return llvm::any_of(getMembers(), [](const Member &member) {
    return member.op.hasIndexSemantics();
  });
}

Member tiles::asRoot(linalg::LinalgOp op) {
  AffineMap identity =
      AffineMap::getMultiDimIdentityMap(op.getNumLoops(), op.getContext());
  return {op, llvm::to_vector(identity.getResults())};
}

//===----------------------------------------------------------------------===//
// What a launch can express
//===----------------------------------------------------------------------===//

static bool isStrided(AffineExpr index) {
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return constant.getValue() >= 0;
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return isa<AffineDimExpr>(index);
  bool isLinear = binary.getKind() == AffineExprKind::Add ||
                  (binary.getKind() == AffineExprKind::Mul &&
                   isa<AffineConstantExpr>(binary.getRHS()));
  return isLinear && isStrided(binary.getLHS()) && isStrided(binary.getRHS());
}

static bool isTileElement(Type type) {
  return isStorableElement(type) || type.isIndex() || type.isSignlessInteger(1);
}

static std::string getOperandObstacle(linalg::LinalgOp op, OpOperand &operand) {
  Type type = operand.get().getType();
  if (isTileElement(type))
    return "";
  if (!isGlobalMemRef(type) || !isStorableElement(getElementTypeOrSelf(type)))
    return llvm::formatv("no tile can be moved to or from {0}", type);
  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!llvm::all_of(map.getResults(), isStrided))
    return llvm::formatv("{0} is not a sum of positive multiples of its loops",
                         map);
  auto isParallel = [&](AffineExpr index) {
    unsigned loop = cast<AffineDimExpr>(index).getPosition();
    return op.getIteratorTypesArray()[loop] == utils::IteratorType::parallel;
  };
  if (op.isDpsInit(&operand) &&
      !(map.isProjectedPermutation() &&
        map.getNumResults() == op.getNumParallelLoops() &&
        llvm::all_of(map.getResults(), isParallel)))
    return llvm::formatv(
        "its output's map {0} is not a permutation of its parallel loops", map);
  return "";
}

std::string tiles::getObstacle(Operation *operation) {
  if (llvm::any_of(operation->getOperandTypes(), llvm::IsaPred<TensorType>))
    return "it works on tensors; bufferize it first";
  auto op = dyn_cast<linalg::LinalgOp>(operation);
  if (!op || !op.getNumDpsInits())
    return "it has no indexing maps for an output; decompose it first";
  for (OpOperand &operand : op->getOpOperands())
    if (std::string reason = getOperandObstacle(op, operand); !reason.empty())
      return reason;
  for (Operation &inner : op.getBlock()->without_terminator()) {
    bool isArithmetic = isa_and_present<arith::ArithDialect, math::MathDialect>(
                            inner.getDialect()) &&
                        OpTrait::hasElementwiseMappableTraits(&inner);
    if (!(isArithmetic || isa<arith::ConstantOp, linalg::IndexOp>(inner)) ||
        !llvm::all_of(inner.getOperandTypes(), isTileElement) ||
        !llvm::all_of(inner.getResultTypes(), isTileElement))
      return llvm::formatv("the '{0}' in its body cannot work on tiles",
                           inner.getName());
  }
  return "";
}

//===----------------------------------------------------------------------===//
// Dependences
//===----------------------------------------------------------------------===//

static Value getBuffer(Value memory) {
  while (Operation *op = memory.getDefiningOp()) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(op))
      memory = view.getViewSource();
    else if (auto transpose = dyn_cast<memref::TransposeOp>(op))
      memory = transpose.getIn();
    else
      break;
  }
  return memory;
}

/// As in a launch, different arguments and allocations do not overlap.
static bool mayAlias(Value first, Value second) {
  auto isDistinct = [](Value buffer) {
    if (auto argument = dyn_cast<BlockArgument>(buffer))
      return argument.getOwner()->isEntryBlock() &&
             isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
    return isa<memref::AllocOp, memref::AllocaOp>(buffer.getDefiningOp());
  };
  first = getBuffer(first);
  second = getBuffer(second);
  return first == second || !isDistinct(first) || !isDistinct(second);
}

bool tiles::conflicts(Operation *op, ArrayRef<Value> reads,
                      ArrayRef<Value> writes) {
  auto isConflict = [&](const MemoryEffects::EffectInstance &effect) {
    if (isa<MemoryEffects::Allocate>(effect.getEffect()))
      return false;
    Value memory = effect.getValue();
    if (!memory)
      return true;
    auto overlaps = [&](Value other) { return mayAlias(memory, other); };
    return isa<BaseMemRefType>(memory.getType()) &&
           (llvm::any_of(writes, overlaps) ||
            (!isa<MemoryEffects::Read>(effect.getEffect()) &&
             llvm::any_of(reads, overlaps)));
  };
  WalkResult result = op->walk([&](Operation *inner) {
    auto effectful = dyn_cast<MemoryEffectOpInterface>(inner);
    // A launch's own effect is on the stream, and not on memory.
    if (!effectful || isa<LaunchOp>(inner))
      return WalkResult(
          success(inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>()));
    SmallVector<MemoryEffects::EffectInstance> effects;
    effectful.getEffects(effects);
    return WalkResult(success(llvm::none_of(effects, isConflict)));
  });
  return result.wasInterrupted();
}

static SmallVector<Value> getMemrefs(ArrayRef<Access> accesses) {
  return llvm::map_to_vector(
      accesses, [](const Access &access) { return access.memory; });
}

/// Whether what one of two members writes, the other touches only at the same
/// point of the loops, and so in the same tile.
static bool staysInTile(const Member &first, const Member &second) {
  for (auto [writer, other] : {std::pair(&first, &second), {&second, &first}}) {
    SmallVector<Access> touched = other->getReads();
    touched.append(other->getOutputs());
    for (const Access &output : writer->getOutputs())
      for (const Access &access : touched)
        if (!(access == output) && mayAlias(access.memory, output.memory))
          return false;
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Forming a group
//===----------------------------------------------------------------------===//

/// Makes a member of an elementwise op that has the memref of `output` as an
/// operand, by running its loops so that both touch the same element.
static std::optional<Member> align(Operation *operation, const Access &output) {
  auto op = dyn_cast<linalg::LinalgOp>(operation);
  if (!op || op.getNumReductionLoops() || !getObstacle(op).empty())
    return std::nullopt;
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (operand.get() != output.memory || !map.isPermutation())
      continue;
    Member member = {op, SmallVector<AffineExpr>(op.getNumLoops())};
    for (auto [dim, index] : llvm::enumerate(output.indices))
      member.loops[map.getDimPosition(dim)] = index;
    return member;
  }
  return std::nullopt;
}

static void addInitializer(Group &group) {
  linalg::LinalgOp root = group.root.op;
  if (!root.getNumReductionLoops() || root.getNumDpsInits() != 1)
    return;
  Access output = group.root.getOutput();
  SmallVector<Operation *> between;
  Operation *op = root->getPrevNode();
  for (; op && !conflicts(op, {}, output.memory); op = op->getPrevNode()) {
    between.push_back(op);
    if (between.size() > kMaxDistance)
      return;
  }
  std::optional<Member> member = op ? align(op, output) : std::nullopt;
  if (!member || member->getOutputs() != SmallVector<Access>{output} ||
      !staysInTile(*member, group.root) ||
      llvm::is_contained(root.getDpsInputs(), output.memory))
    return;
  SmallVector<Value> reads = getMemrefs(member->getReads());
  if (llvm::none_of(between, [&](Operation *other) {
        return conflicts(other, reads, {});
      }))
    group.initializer = member;
}

static std::optional<Member> asConsumer(const Group &group, Operation *op) {
  SmallVector<Member> members = group.getMembers();
  for (const Member &producer : members) {
    for (const Access &output : producer.getOutputs()) {
      std::optional<Member> member = align(op, output);
      if (member && llvm::is_contained(member->getReads(), output) &&
          llvm::all_of(members, [&](const Member &other) {
            return staysInTile(*member, other);
          }))
        return member;
    }
  }
  return std::nullopt;
}

static SmallVector<Access> getOutputs(const Group &group) {
  SmallVector<Access> outputs;
  for (const Member &member : group.getMembers())
    for (const Access &output : member.getOutputs())
      if (!llvm::is_contained(outputs, output))
        outputs.push_back(output);
  return outputs;
}

static void addConsumers(Group &group) {
  SmallVector<Operation *> deallocs;
  Operation *op = group.root.op->getNextNode();
  for (int distance = 0; op && distance < kMaxDistance;
       op = op->getNextNode(), ++distance) {
    if (isa<memref::DeallocOp>(op)) {
      deallocs.push_back(op);
    } else if (std::optional<Member> member = asConsumer(group, op)) {
      group.consumers.push_back(*member);
      group.deallocs = deallocs;
    } else if (conflicts(op, getMemrefs(group.getAccesses()),
                         getMemrefs(getOutputs(group)))) {
      return;
    }
  }
}

/// Whether an output's only role is to carry values between the members.
static bool isTemporary(const Group &group, const Access &output) {
  SmallVector<Member> members = group.getMembers();
  for (const Member &member : members) {
    // In a loop, it would read what the group's previous run has left.
    if (llvm::is_contained(member.getReads(), output))
      return false;
    if (llvm::is_contained(member.getOutputs(), output))
      break;
  }
  auto isInside = [&](Operation *user) {
    return isa<memref::DeallocOp, memref::DimOp>(user) ||
           llvm::any_of(members, [&](const Member &member) {
             return member.op == user;
           });
  };
  return output.memory.getDefiningOp<memref::AllocOp>() &&
         llvm::all_of(output.memory.getUsers(), isInside);
}

Group tiles::formGroup(linalg::LinalgOp root) {
  Group group;
  group.root = asRoot(root);
  addInitializer(group);
  addConsumers(group);
  for (const Access &output : getOutputs(group))
    if (!isTemporary(group, output))
      group.results.push_back(output);
  return group;
}
