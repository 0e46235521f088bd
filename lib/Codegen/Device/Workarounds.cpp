//===- Workarounds.cpp - What LLVM and ptxas would get wrong --------------===//

#include "Workarounds.h"

#include "mlir/Support/LLVM.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace mlir;

void tiles::pinAssembly(llvm::Module &module) {
  for (llvm::Function &function : module) {
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *call = dyn_cast<llvm::CallInst>(&instruction);
      auto *text =
          call ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (!text || !text->hasSideEffects())
        continue;
      std::string constraints = text->getConstraintString().str();
      constraints += constraints.empty() ? "~{memory}" : ",~{memory}";
      call->setCalledOperand(llvm::InlineAsm::get(
          text->getFunctionType(), text->getAsmString(), constraints,
          /*hasSideEffects=*/true));
      call->setConvergent();
    }
  }
}

void tiles::giveSwitchesDefaults(llvm::Module &module) {
  for (llvm::Function &function : module) {
    for (llvm::BasicBlock &block : function) {
      auto *choice = dyn_cast<llvm::SwitchInst>(block.getTerminator());
      if (!choice || !choice->getNumCases() ||
          !choice->defaultDestUnreachable())
        continue;
      auto last = std::prev(choice->case_end());
      choice->getDefaultDest()->removePredecessor(&block);
      choice->setDefaultDest(last->getCaseSuccessor());
      choice->removeCase(last);
    }
  }
}

void tiles::hideFarOffsets(llvm::Function &function) {
  llvm::IRBuilder<> builder(function.getContext());
  DenseMap<int64_t, llvm::Value *> uppers;
  auto getUpper = [&](int64_t bits) {
    builder.SetInsertPointPastAllocas(&function);
    // Blocks are numbered along x alone.
    llvm::Value *zero = builder.CreateIntrinsic(
        llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_z, {});
    llvm::Type *word = builder.getInt32Ty();
    llvm::Value *half = builder.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(word, word, false), "",
                             "=r,0", /*hasSideEffects=*/false),
        builder.CreateXor(zero, llvm::Hi_32(bits)));
    return builder.CreateShl(builder.CreateZExt(half, builder.getInt64Ty()),
                             32);
  };
  SmallVector<llvm::Use *> far;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (instruction.getOpcode() == llvm::Instruction::Add ||
        isa<llvm::GetElementPtrInst>(instruction))
      for (llvm::Use &use : instruction.operands())
        if (auto *offset = dyn_cast<llvm::ConstantInt>(use.get());
            offset && offset->getType()->isIntegerTy(64) &&
            !offset->getValue().isSignedIntN(32))
          far.push_back(&use);
  for (llvm::Use *use : far) {
    const APInt &offset = cast<llvm::ConstantInt>(use->get())->getValue();
    APInt lower = offset.trunc(32).sext(64);
    int64_t bits = (offset - lower).getSExtValue();
    llvm::Value *&upper = uppers[bits >> 32];
    if (!upper)
      upper = getUpper(bits);
    builder.SetInsertPoint(cast<llvm::Instruction>(use->getUser()));
    use->set(builder.CreateAdd(upper, builder.getInt(lower)));
  }
}
