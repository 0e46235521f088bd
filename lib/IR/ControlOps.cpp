//===- ControlOps.cpp - Launches and loops --------------------------------===//

#include "Syntax.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;

constexpr std::array<StringRef, 4> kRangeWords = {"=", "to", "step", "parts"};

//===----------------------------------------------------------------------===//
// LaunchOp
//===----------------------------------------------------------------------===//

void LaunchOp::build(OpBuilder &builder, OperationState &state,
                     ArrayRef<OpFoldResult> bounds,
                     ArrayRef<OpFoldResult> steps) {
  auto [staticBounds, dynamicBounds] = decomposeMixedValues(bounds);
  auto [staticSteps, dynamicSteps] = decomposeMixedValues(steps);
  state.addOperands(dynamicBounds);
  state.addOperands(dynamicSteps);
  auto &properties = state.getOrAddProperties<Properties>();
  properties.static_bounds = builder.getDenseI64ArrayAttr(staticBounds);
  properties.static_steps = builder.getDenseI64ArrayAttr(staticSteps);
  properties.operandSegmentSizes = {static_cast<int32_t>(dynamicBounds.size()),
                                    static_cast<int32_t>(dynamicSteps.size())};
  Block &body = state.addRegion()->emplaceBlock();
  for (size_t dim = 0; dim < bounds.size(); ++dim)
    body.addArgument(builder.getIndexType(), state.location);
}

ParseResult LaunchOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseGrid(parser, state);
}

void LaunchOp::print(OpAsmPrinter &printer) {
  printGrid(printer, *this, getMixedBounds(), getMixedSteps());
}

void LaunchOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  // A launch goes to the stream and can fail, whatever its body does.
  effects.emplace_back(MemoryEffects::Write::get());
}

static LogicalResult verifyCluster(LaunchOp op, ArrayAttr cluster) {
  if (cluster.size() != op.getRank())
    return op.emitOpError() << "has a cluster of rank " << cluster.size()
                            << ", but a grid of rank " << op.getRank();
  int64_t size = 1;
  for (const APInt &blocks : cluster.getAsValueRange<IntegerAttr>()) {
    if (blocks.slt(1) || blocks.sgt(kMaxClusterBlocks / size))
      return op.emitOpError() << "needs a cluster of 1 to " << kMaxClusterBlocks
                              << " blocks, but has " << cluster;
    size *= blocks.getSExtValue();
  }
  return success();
}

LogicalResult LaunchOp::verify() {
  if (failed(verifyGrid(*this)))
    return failure();
  if (auto outer = (*this)->getParentOfType<LaunchOp>()) {
    InFlightDiagnostic error =
        emitOpError("cannot be nested; use a loop, or another grid dimension");
    error.attachNote(outer.getLoc()) << "inside this launch";
    return error;
  }
  if (IntegerAttr attr = getThreadsAttr()) {
    int64_t threads = attr.getInt();
    if (threads < 1 || threads > kMaxBlockThreads || threads % kWarpThreads)
      return emitOpError() << "asks for " << threads
                           << " threads; use a multiple of " << kWarpThreads
                           << ", up to " << kMaxBlockThreads;
  }
  constexpr int64_t kMaxGroup = 1 << 16;
  if (IntegerAttr group = getGroupAttr();
      group && (group.getInt() < 1 || group.getInt() > kMaxGroup))
    return emitOpError() << "needs a 'group' from 1 to " << kMaxGroup
                         << ", but has " << group.getInt();
  constexpr int64_t kMaxTeams = 3;
  if (IntegerAttr teams = getTeamsAttr();
      teams && (teams.getInt() < 1 || teams.getInt() > kMaxTeams))
    return emitOpError() << "needs 'teams' from 1 to " << kMaxTeams
                         << ", but has " << teams.getInt();
  return getCluster() ? verifyCluster(*this, *getCluster()) : success();
}

LogicalResult LaunchOp::verifyRegions() {
  WalkResult result = getBody()->walk([](Operation *op) -> WalkResult {
    if (op->getDialect() && isa<TileDialect>(op->getDialect()) &&
        !isa<PipelineOp, SplitOp>(op))
      return WalkResult::advance();
    if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<SharedType>))
      return op->emitOpError("cannot give a shared tile; use the 'tile.alloc' "
                             "itself, or a 'tile.slice' at a computed offset");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult DescribeDeviceOp::verify() {
  if ((*this)->getParentOfType<LaunchOp>())
    return emitOpError("is for host code; move it out of the launch");
  return success();
}

//===----------------------------------------------------------------------===//
// PipelineOp
//===----------------------------------------------------------------------===//

void PipelineOp::build(OpBuilder &builder, OperationState &state,
                       OpFoldResult lower, OpFoldResult upper,
                       OpFoldResult step, ValueRange inits) {
  auto [staticRange, range] = decomposeMixedValues({lower, upper, step});
  state.addOperands(range);
  state.addOperands(inits);
  state.addTypes(inits.getTypes());
  auto &properties = state.getOrAddProperties<Properties>();
  properties.static_range = builder.getDenseI64ArrayAttr(staticRange);
  properties.operandSegmentSizes = {static_cast<int32_t>(range.size()),
                                    static_cast<int32_t>(inits.size())};
  Block &body = state.addRegion()->emplaceBlock();
  body.addArgument(builder.getIndexType(), state.location);
  for (Value init : inits)
    body.addArgument(init.getType(), state.location);
}

/// Parses a literal or an `index` after each of `words`, the first of which is
/// `=`.
static ParseResult parseRange(OpAsmParser &parser, OperationState &state,
                              ArrayRef<StringRef> words,
                              DenseI64ArrayAttr &range) {
  SmallVector<int64_t> literals;
  for (StringRef word : words) {
    if (word == "=" ? parser.parseEqual() : parser.parseKeyword(word))
      return failure();
    OpAsmParser::UnresolvedOperand value;
    OptionalParseResult parsed = parser.parseOptionalOperand(value);
    int64_t &literal = literals.emplace_back(ShapedType::kDynamic);
    if (parsed.has_value()
            ? *parsed ||
                  parser.resolveOperand(
                      value, parser.getBuilder().getIndexType(), state.operands)
            : failed(parser.parseInteger(literal)))
      return failure();
  }
  range = parser.getBuilder().getDenseI64ArrayAttr(literals);
  return success();
}

static void printRange(OpAsmPrinter &printer, ArrayRef<OpFoldResult> range) {
  for (auto [word, value] : llvm::zip(kRangeWords, range)) {
    printer << ' ' << word << ' ';
    printMixed(printer, value);
  }
}

ParseResult PipelineOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  auto &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> arguments(1);
  if (parser.parseArgument(arguments[0]) ||
      parseRange(parser, state, ArrayRef(kRangeWords).drop_back(),
                 properties.static_range))
    return failure();
  properties.operandSegmentSizes[0] = state.operands.size();

  if (succeeded(parser.parseOptionalKeyword("stages"))) {
    int64_t stages = 0;
    if (parser.parseLParen() || parser.parseInteger(stages) ||
        parser.parseRParen())
      return failure();
    properties.stages = builder.getI64IntegerAttr(stages);
  }
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  if (succeeded(parser.parseOptionalKeyword("iter_args")) &&
      (parser.parseAssignmentList(arguments, inits) ||
       parser.parseArrowTypeList(state.types) ||
       parser.resolveOperands(inits, state.types, parser.getNameLoc(),
                              state.operands)))
    return failure();
  properties.operandSegmentSizes[1] = inits.size();

  arguments[0].type = builder.getIndexType();
  for (auto [argument, type] :
       llvm::zip(llvm::drop_begin(arguments), state.types))
    argument.type = type;
  Region *body = state.addRegion();
  if (parser.parseRegion(*body, arguments))
    return failure();
  ensureTerminator(*body, builder, state.location);
  return parser.parseOptionalAttrDict(state.attributes);
}

void PipelineOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getInductionVar();
  printRange(printer, getMixedRange());
  if (getStages())
    printer << " stages(" << *getStages() << ')';
  if (!getInits().empty()) {
    printer << " iter_args(";
    llvm::interleaveComma(
        llvm::zip(getRegionIterArgs(), getInits()), printer, [&](auto pair) {
          printer << std::get<0>(pair) << " = " << std::get<1>(pair);
        });
    printer << ") -> (" << getResultTypes() << ')';
  }
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/!getInits().empty());
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
}

LogicalResult PipelineOp::verify() {
  if (getStaticRange().size() != 3 || getBody()->getNumArguments() == 0 ||
      !getInductionVar().getType().isIndex())
    return emitOpError("needs an index, two bounds and a step");
  if (failed(verifyMixedList(*this, getStaticRange(), getRange())))
    return failure();
  int64_t step = getStaticRange().back();
  if (ShapedType::isStatic(step) && step < 1)
    return emitOpError() << "has the step " << step
                         << ", but it must be positive";
  if (IntegerAttr stages = getStagesAttr();
      stages && (stages.getInt() < 1 || stages.getInt() > kMaxStages))
    return emitOpError() << "asks for " << stages.getInt()
                         << " stages; use 1 to " << kMaxStages;
  return verifyKnownAttributes(*this);
}

SmallVector<Region *> PipelineOp::getLoopRegions() { return {&getRegion()}; }

std::optional<SmallVector<Value>> PipelineOp::getLoopInductionVars() {
  return SmallVector<Value>{getInductionVar()};
}

std::optional<SmallVector<OpFoldResult>> PipelineOp::getLoopLowerBounds() {
  return SmallVector<OpFoldResult>{getMixedRange()[0]};
}

std::optional<SmallVector<OpFoldResult>> PipelineOp::getLoopUpperBounds() {
  return SmallVector<OpFoldResult>{getMixedRange()[1]};
}

std::optional<SmallVector<OpFoldResult>> PipelineOp::getLoopSteps() {
  return SmallVector<OpFoldResult>{getMixedRange()[2]};
}

std::optional<ResultRange> PipelineOp::getLoopResults() { return getResults(); }

Block::BlockArgListType PipelineOp::getRegionIterArgs() {
  return getBody()->getArguments().drop_front();
}

std::optional<MutableArrayRef<OpOperand>>
PipelineOp::getYieldedValuesMutable() {
  return getBody()->getTerminator()->getOpOperands();
}

OperandRange PipelineOp::getEntrySuccessorOperands(RegionSuccessor) {
  return getInits();
}

void PipelineOp::getSuccessorRegions(
    RegionBranchPoint, SmallVectorImpl<RegionSuccessor> &successors) {
  successors.emplace_back(&getRegion(), getRegionIterArgs());
  successors.emplace_back(getOperation(), getResults());
}

//===----------------------------------------------------------------------===//
// SplitOp
//===----------------------------------------------------------------------===//

ParseResult SplitOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> bounds;
  if (parser.parseArgumentList(bounds, AsmParser::Delimiter::Paren) ||
      parseRange(parser, state, kRangeWords,
                 state.getOrAddProperties<Properties>().static_range) ||
      parser.parseOptionalArrowTypeList(state.types))
    return failure();
  for (OpAsmParser::Argument &bound : bounds)
    bound.type = parser.getBuilder().getIndexType();
  Region *body = state.addRegion(), *combiner = state.addRegion();
  if (parser.parseRegion(*body, bounds) ||
      (!state.types.empty() && parseCombiner(parser, *combiner)))
    return failure();
  PipelineOp::ensureTerminator(*body, parser.getBuilder(), state.location);
  return parser.parseOptionalAttrDict(state.attributes);
}

void SplitOp::print(OpAsmPrinter &printer) {
  printer << " (" << getRegion().getArguments() << ')';
  printRange(printer, getMixedRange());
  if (getNumResults())
    printer << " -> (" << getResultTypes() << ')';
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/getNumResults() > 0);
  if (getNumResults())
    printCombiner(printer << ' ', *this, getCombiner());
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
}

LogicalResult SplitOp::verifyRegions() {
  if (getStaticRange().size() != kRangeWords.size() ||
      getRegion().getNumArguments() != 2 ||
      !llvm::all_of(getRegion().getArgumentTypes(), llvm::IsaPred<IndexType>))
    return emitOpError("needs names for a part's two bounds, and then two "
                       "bounds, a step and a number of parts");
  if (failed(verifyMixedList(*this, getStaticRange(), getRange())))
    return failure();
  for (int64_t literal : getStaticRange().take_back(2))
    if (ShapedType::isStatic(literal) && literal < 1)
      return emitOpError() << "needs a positive step, and a positive number of "
                              "parts, but has "
                           << literal;
  auto yield = dyn_cast<YieldOp>(getBody()->back());
  if (!yield || yield.getOperandTypes() != getResultTypes())
    return emitOpError() << "needs a body that ends in a 'tile.yield' of ("
                         << getResultTypes() << ")";
  if (getNumResults())
    return verifyCombiner(*this, getCombiner(), getResultTypes());
  if (!getCombiner().empty())
    return emitOpError("has a combiner, but no results");
  return verifyKnownAttributes(*this);
}

LogicalResult YieldOp::verify() {
  if (!isa_and_present<TileDialect>((*this)->getParentOp()->getDialect()) ||
      (*this)->getParentOp()->hasTrait<OpTrait::NoTerminator>())
    return emitOpError(
        "must end a 'tile.pipeline', a 'tile.split' or a combiner");
  return success();
}
