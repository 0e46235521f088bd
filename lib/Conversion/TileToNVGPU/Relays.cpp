//===- Relays.cpp - Transposing bytes within shared memory ----------------===//
//
// ldmatrix transposes only pairs of bytes. From two matrices, a lane so gets
// four rows of two neighbouring columns, which it parts by permuting bytes.
// Each column then leaves as a row of stmatrix.
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "Words.h"

using namespace mlir;
using namespace mlir::tiles;

/// The rows of one matrix, and the matrices of one instruction.
constexpr int64_t kMatrixRows = 8, kMatrices = 4;

void tiles::emitRelay(Emitter &e, const ThreadBlock &cta, RelayOp op) {
  // Selectors for `prmt`: the even bytes of two words, and what turns that into
  // the odd ones, or into those of the words in the other order.
  constexpr int64_t kEven = 0x6420, kOtherColumn = 0x1111, kOtherWord = 0x4444;
  SharedLayout from = getSharedLayout(op.getSource().getType()),
               to = getSharedLayout(op.getTarget().getType());
  ArrayRef<int64_t> shape = op.getSource().getType().getShape();
  const Role &role = cta.getRole(op);
  // A helper has no registers for what LLVM would hoist out of its loops.
  Value lane = pin(e, cta.getLane())[0];
  auto getBit = [&](int64_t bit) { return e.both(e.shiftRight(lane, bit), 1); };

  // The last four rows of a matrix change places with those of its neighbour.
  // All eight then lie in different banks.
  Value side = e.flip(getBit(2), getBit(3));
  Value sourceRow = lane,
        selector = e.flip(e.mul(getBit(4), kOtherColumn), kEven);
  if (!op.getPaired()) {
    sourceRow =
        e.add(e.add(e.both(lane, 0b10001), e.mul(e.both(lane, 0b110), 2)),
              e.mul(side, 2));
    selector = e.flip(selector, e.mul(getBit(1), kOtherWord));
  }
  Value targetRow = e.add(e.mul(e.rem(lane, kMatrixRows), 2), side);
  Value sourceStart = e.add(ThreadBlock::getSharedOffset(e, op.getSource()),
                            e.mul(sourceRow, from.strides[to.minor]));
  Value targetStart = e.add(ThreadBlock::getSharedOffset(e, op.getTarget()),
                            e.mul(getBit(4), kVectorBytes));
  auto matrix =
      NVVM::LdStMatrixShapeAttr::get(e.getContext(), kMatrixRows, kMatrixRows);
  Type words = LLVM::LLVMStructType::getLiteral(
      e.getContext(), SmallVector<Type>(kMatrices, e.getI32Type()));

  e.loop(e.mul(role.warp, kVectorBytes), shape[from.minor],
         role.getWarps() * kVectorBytes, [&](Value column) {
           Value source = ThreadBlock::swizzle(
               e, from,
               e.add(sourceStart,
                     ThreadBlock::getSharedStep(e, from, from.minor, column)));
           Value target = ThreadBlock::swizzle(
               e, to,
               e.add(targetStart,
                     e.mul(e.add(column, targetRow), to.strides[from.minor])));
           auto load = [&](int64_t row) {
             return unpackStruct(
                 e, NVVM::LdMatrixOp::create(
                        e, words,
                        cta.getSharedPointer(
                            e, e.add(source, from.getOffset(to.minor, row))),
                        kMatrices, NVVM::MMALayout::col, matrix,
                        NVVM::LdStMatrixEltType::B16));
           };
           constexpr int64_t kStep = kMatrices * kMatrixRows;
           Values next = load(0);
           for (int64_t row = 0; row < shape[to.minor]; row += kStep) {
             Values loaded = std::exchange(next, row + kStep < shape[to.minor]
                                                     ? load(row + kStep)
                                                     : Values());
             Values parted;
             for (int64_t pair : {0, 2})
               for (int64_t other : {int64_t{0}, kOtherColumn})
                 parted.push_back(NVVM::PermuteOp::create(
                     e, e.getI32Type(), loaded[pair], loaded[pair + 1],
                     e.flip(selector, other), NVVM::PermuteMode::DEFAULT));
             // A step within a panel passes through the swizzle as a flip of
             // bits.
             Value offset = e.add(e.flip(target, row % to.width),
                                  row / to.width * to.panelStride);
             NVVM::StMatrixOp::create(e, cta.getSharedPointer(e, offset),
                                      parted, NVVM::MMALayout::row, matrix,
                                      NVVM::LdStMatrixEltType::B16);
           }
         });
}
