//===- Words.h - Moving bits to and from memory ---------------------------===//
//
// One access moves 1 to 16 bytes. They are held as `i32` words, or as a single
// `i8` or `i16` if there are fewer than four.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_WORDS_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_WORDS_H

#include "ThreadBlock.h"

namespace mlir::tiles {

using Values = SmallVector<Value>;

Values packWords(Emitter &e, ArrayRef<Value> elements);
Values unpackWords(Emitter &e, ArrayRef<Value> words, Type element);
Values getZeroWords(Emitter &e, int64_t bytes);

/// The words of the lane that `kind` finds from `lane`.
Values shuffleWords(Emitter &e, ArrayRef<Value> words, NVVM::ShflKind kind,
                    Value lane);

Values loadShared(Emitter &e, Value pointer, int64_t bytes);
void storeShared(Emitter &e, Value pointer, ArrayRef<Value> words);
/// Starts a store of whole words to another block, whose `barrier` counts the
/// bytes as they land.
void sendShared(Emitter &e, Value pointer, ArrayRef<Value> words,
                Value barrier);
bool isSend(Operation *op);

/// The operand that carries an `evict` hint to L2, or null for none. The
/// accesses below take it as `policy`.
Value getCachePolicy(Emitter &e, StringAttr evict);

/// Who may write the memory that a load reads, while its kernel runs.
enum class Writers : uint8_t {
  Own,
  /// Only the kernel before, which a dependent one overlaps at its start.
  Earlier,
  None
};

/// Gives `otherwise` where `predicate` is false.
Values loadGlobal(Emitter &e, Value address, Value predicate,
                  ArrayRef<Value> otherwise, Writers writers, Value policy);
bool isReadOnlyLoad(Operation *op);
void storeGlobal(Emitter &e, Value address, Value predicate,
                 ArrayRef<Value> words, Value policy);

/// One instruction that NVVM lacks. In `text`, `$0` is the first result, and
/// the operands follow the results. The first `tied` operands share the
/// results' registers.
Values emitInlinePtx(Emitter &e, StringRef text, TypeRange results,
                     ValueRange operands, size_t tied = 0);
/// Passes values through an empty instruction. LLVM then neither computes them
/// later, nor computes anything from them earlier.
Values pin(Emitter &e, ArrayRef<Value> registers);
/// `{$first, ..., $last}`
std::string getPtxList(size_t first, size_t count);

Value packStruct(Emitter &e, ArrayRef<Value> fields);
Values unpackStruct(Emitter &e, Value aggregate);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_WORDS_H
