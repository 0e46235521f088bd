//===- Words.cpp - Moving bits to and from memory -------------------------===//

#include "Words.h"
#include "TileDialect/IR/ReadOnly.h"

using namespace mlir;
using namespace mlir::tiles;

static Value bitcast(Emitter &e, Value value, Type type) {
  return value.getType() == type ? value
                                 : LLVM::BitcastOp::create(e, type, value);
}

static Value join(Emitter &e, ArrayRef<Value> parts) {
  if (parts.size() == 1)
    return parts[0];
  Value vector = LLVM::PoisonOp::create(
      e, VectorType::get(parts.size(), parts[0].getType()));
  for (auto [index, part] : llvm::enumerate(parts))
    vector = LLVM::InsertElementOp::create(e, vector, part, e.i32(index));
  return vector;
}

static void split(Emitter &e, Value value, Values &parts) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector)
    parts.push_back(value);
  for (int64_t index = 0; vector && index < vector.getNumElements(); ++index)
    parts.push_back(LLVM::ExtractElementOp::create(e, value, e.i32(index)));
}

static Type repeat(Type type, int64_t count) {
  return count == 1 ? type : VectorType::get(count, type);
}

static Type getWordsType(Builder &builder, int64_t bytes) {
  if (bytes < kRegisterBytes)
    return builder.getIntegerType(bytes * CHAR_BIT);
  return repeat(builder.getI32Type(), bytes / kRegisterBytes);
}

static int64_t getBytes(ArrayRef<Value> values) {
  return static_cast<int64_t>(values.size()) *
         getElementBytes(values[0].getType());
}

Values tiles::packWords(Emitter &e, ArrayRef<Value> elements) {
  Values parts(elements), words;
  // LLVM has no type for fp8.
  if (parts[0].getType().isFloat(8))
    for (Value &part : parts)
      part = arith::BitcastOp::create(e, e.getI8Type(), part);
  size_t group =
      std::max<size_t>(1, kRegisterBytes / getElementBytes(parts[0].getType()));
  for (ArrayRef<Value> rest = parts; !rest.empty();) {
    ArrayRef<Value> some = rest.take_front(group);
    split(e, bitcast(e, join(e, some), getWordsType(e, getBytes(some))), words);
    rest = rest.drop_front(some.size());
  }
  return words;
}

Values tiles::unpackWords(Emitter &e, ArrayRef<Value> words, Type element) {
  Values elements;
  int64_t bytes = getElementBytes(element);
  size_t group = std::max<size_t>(1, bytes / kRegisterBytes);
  for (; !words.empty(); words = words.drop_front(group)) {
    ArrayRef<Value> some = words.take_front(group);
    Type type = repeat(element.isFloat(8) ? e.getI8Type() : element,
                       getBytes(some) / bytes);
    split(e, bitcast(e, join(e, some), type), elements);
  }
  if (element.isFloat(8))
    for (Value &value : elements)
      value = arith::BitcastOp::create(e, element, value);
  return elements;
}

Values tiles::getZeroWords(Emitter &e, int64_t bytes) {
  return Values(
      llvm::divideCeil(bytes, kRegisterBytes),
      e.constant(getWordsType(e, std::min(bytes, kRegisterBytes)), 0));
}

Values tiles::loadShared(Emitter &e, Value pointer, int64_t bytes) {
  Values words;
  split(e, LLVM::LoadOp::create(e, getWordsType(e, bytes), pointer, bytes),
        words);
  return words;
}

void tiles::storeShared(Emitter &e, Value pointer, ArrayRef<Value> words) {
  LLVM::StoreOp::create(e, join(e, words), pointer, getBytes(words));
}

static bool isWhole(Value aggregate, ArrayRef<Value> fields) {
  return cast<LLVM::LLVMStructType>(aggregate.getType()).getBody().size() ==
             fields.size() &&
         llvm::all_of(llvm::enumerate(fields), [&](auto field) {
           auto part =
               field.value().template getDefiningOp<LLVM::ExtractValueOp>();
           return part && part.getContainer() == aggregate &&
                  part.getPosition()[0] == static_cast<int64_t>(field.index());
         });
}

Value tiles::packStruct(Emitter &e, ArrayRef<Value> fields) {
  // One wgmma's result is often the next one's operand, just as it stands.
  auto first = fields[0].getDefiningOp<LLVM::ExtractValueOp>();
  if (first && isWhole(first.getContainer(), fields))
    return first.getContainer();
  SmallVector<Type> types(ValueRange(fields).getTypes());
  Value aggregate = LLVM::PoisonOp::create(
      e, LLVM::LLVMStructType::getLiteral(e.getContext(), types));
  for (auto [index, field] : llvm::enumerate(fields))
    aggregate = LLVM::InsertValueOp::create(e, aggregate, field,
                                            ArrayRef<int64_t>(index));
  return aggregate;
}

Values tiles::unpackStruct(Emitter &e, Value aggregate) {
  auto type = dyn_cast<LLVM::LLVMStructType>(aggregate.getType());
  if (!type)
    return {aggregate};
  Values fields;
  for (int64_t index : llvm::seq<int64_t>(type.getBody().size()))
    fields.push_back(
        LLVM::ExtractValueOp::create(e, aggregate, ArrayRef(index)));
  return fields;
}

static char getConstraint(Type type) {
  if (type.isF32())
    return 'f';
  if (type.isF64())
    return 'd';
  switch (type.getIntOrFloatBitWidth()) {
  case 1:
    return 'b';
  case 16:
    return 'h';
  case 32:
    return 'r';
  default:
    return 'l';
  }
}

Values tiles::emitInlinePtx(Emitter &e, StringRef text, TypeRange results,
                            ValueRange operands, size_t tied) {
  SmallVector<std::string> constraints;
  for (Type type : results)
    constraints.push_back({'=', getConstraint(type)});
  for (auto [index, operand] : llvm::enumerate(operands))
    constraints.push_back(
        index < tied ? std::to_string(index)
                     : std::string(1, getConstraint(operand.getType())));
  Type type;
  if (!results.empty())
    type = results.size() == 1
               ? results[0]
               : LLVM::LLVMStructType::getLiteral(e.getContext(),
                                                  SmallVector<Type>(results));
  auto op = LLVM::InlineAsmOp::create(
      e, type, operands, text, llvm::join(constraints, ","),
      /*has_side_effects=*/true, /*is_align_stack=*/false,
      LLVM::TailCallKind::None, nullptr, nullptr);
  return type ? unpackStruct(e, op.getRes()) : Values();
}

Values tiles::shuffleWords(Emitter &e, ArrayRef<Value> words,
                           NVVM::ShflKind kind, Value lane) {
  Value everyLane = e.i32(kAllLanes), last = e.i32(kWarpThreads - 1);
  return llvm::map_to_vector(words, [&](Value word) {
    return e.convert(NVVM::ShflOp::create(e, e.getI32Type(), everyLane,
                                          e.toI32(word), lane, last, kind,
                                          nullptr),
                     word.getType());
  });
}

Values tiles::pin(Emitter &e, ArrayRef<Value> registers) {
  if (registers.empty())
    return {};
  return emitInlinePtx(e, "", ValueRange(registers).getTypes(), registers,
                       registers.size());
}

std::string tiles::getPtxList(size_t first, size_t count) {
  std::string list = "{";
  for (size_t index = first; index < first + count; ++index)
    list += (index == first ? "$" : ", $") + std::to_string(index);
  return list + "}";
}

// LLVM has no predicated access, and a branch around each one would keep it
// from batching them.

static std::string getAccessSuffix(ArrayRef<Value> words) {
  std::string vector =
      words.size() > 1 ? ".v" + std::to_string(words.size()) : "";
  return vector + ".b" +
         std::to_string(words[0].getType().getIntOrFloatBitWidth());
}

/// PTX has no 8-bit registers.
static Values widenBytes(Emitter &e, ArrayRef<Value> words) {
  return getBytes(words) == 1 ? Values{e.convert(words[0], e.getI16Type())}
                              : Values(words);
}

static std::string getOperandText(size_t count) {
  return count == 1 ? "$0" : getPtxList(0, count);
}

void tiles::sendShared(Emitter &e, Value pointer, ArrayRef<Value> words,
                       Value barrier) {
  Values operands(words);
  for (Value address : {pointer, barrier})
    operands.push_back(LLVM::PtrToIntOp::create(e, e.getI32Type(), address));
  size_t count = words.size();
  emitInlinePtx(e,
                llvm::formatv("st.async.shared::cluster.mbarrier::complete_tx::"
                              "bytes{0} [${1}], {2}, [${3}];",
                              getAccessSuffix(words), count,
                              getOperandText(count), count + 1)
                    .str(),
                {}, operands);
}

bool tiles::isSend(Operation *op) {
  auto instruction = dyn_cast<LLVM::InlineAsmOp>(op);
  return instruction && instruction.getAsmString().starts_with("st.async");
}

Value tiles::getCachePolicy(Emitter &e, StringAttr evict) {
  if (!evict)
    return nullptr;
  return emitInlinePtx(
      e, "createpolicy.fractional.L2::evict_" + evict.str() + ".b64 $0;",
      e.getI64Type(), {})[0];
}

/// Emits `@predicate opcode.suffix`, with the address before or after `data`.
/// A load's `data` is what it gives where the predicate is false.
static Values emitAccess(Emitter &e, StringRef opcode, StringRef suffix,
                         Values data, Value address, Value predicate,
                         Value policy) {
  size_t count = data.size(), results = opcode.starts_with("ld") ? count : 0;
  size_t next = results + count;
  std::string text = llvm::formatv(
      results ? "@${0} {1}{2}{3} {4}, [${5}]" : "@${0} {1}{2}{3} [${5}], {4}",
      next + 1, opcode, policy ? ".L2::cache_hint" : "", suffix,
      getOperandText(count), next);
  SmallVector<Type> types(results, data[0].getType());
  data.append({e.toI64(address), predicate});
  if (policy) {
    text += ", $" + std::to_string(next + 2);
    data.push_back(policy);
  }
  return emitInlinePtx(e, text + ";", types, data, results);
}

Values tiles::loadGlobal(Emitter &e, Value address, Value predicate,
                         ArrayRef<Value> otherwise, Writers writers,
                         Value policy) {
  bool isInvariant = writers == Writers::None;
  int64_t bytes = getBytes(otherwise);
  Values words;
  Operation *load = nullptr;
  if (getConstantIntValue(predicate).value_or(0) && !policy) {
    load = LLVM::LoadOp::create(e, getWordsType(e, bytes),
                                getGlobalPointer(e, address), bytes);
    cast<LLVM::LoadOp>(load).setInvariant(isInvariant);
    split(e, load->getResult(0), words);
  } else {
    words = emitAccess(e, isInvariant ? "ld.global.nc" : "ld.global",
                       getAccessSuffix(otherwise), widenBytes(e, otherwise),
                       address, predicate, policy);
    load = words[0].getDefiningOp();
    if (auto field = dyn_cast<LLVM::ExtractValueOp>(load))
      load = field.getContainer().getDefiningOp();
    words[0] = e.convert(words[0], otherwise[0].getType());
  }
  if (writers == Writers::Earlier)
    load->setDiscardableAttr(kReadOnlyAttr, e.getUnitAttr());
  return words;
}

bool tiles::isReadOnlyLoad(Operation *op) {
  if (op->hasAttr(kReadOnlyAttr))
    return true;
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return load.getInvariant();
  auto instruction = dyn_cast<LLVM::InlineAsmOp>(op);
  return instruction && instruction.getAsmString().contains("ld.global.nc");
}

void tiles::storeGlobal(Emitter &e, Value address, Value predicate,
                        ArrayRef<Value> words, Value policy) {
  if (getConstantIntValue(predicate).value_or(0) && !policy) {
    Value pointer = getGlobalPointer(e, address);
    LLVM::StoreOp::create(e, join(e, words), pointer, getBytes(words));
    return;
  }
  emitAccess(e, "st.global", getAccessSuffix(words), widenBytes(e, words),
             address, predicate, policy);
}
