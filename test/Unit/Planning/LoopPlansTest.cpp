//===- LoopPlansTest.cpp - Dependences, time, registers and schedules -----===//

#include "Kernels.h"
#include "TileDialect/Planning/ListSchedule.h"
#include "TileDialect/Planning/SchedulePlan.h"
#include "TileDialect/Planning/StorePlan.h"
#include "TileDialect/Planning/Timeline.h"
#include "TileDialect/Planning/VerifySchedule.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
struct Loop {
  explicit Loop(KernelOp kernel)
      : facts(kernel),
        graph(*collectOps<scf::ForOp>(kernel).front().getBody(), facts) {
    for (AsyncGemmOp gemm : graph.block->getOps<AsyncGemmOp>())
      gemms.push_back(graph.getNode(gemm));
  }

  template <typename Op>
  unsigned getNode() const {
    return graph.getNode(*graph.block->getOps<Op>().begin());
  }
  bool hasEdge(unsigned from, unsigned to, int64_t distance,
               Dependence::Cause cause) const {
    return llvm::any_of(graph.edges, [&](const Dependence &edge) {
      return edge.from == from && edge.to == to && edge.distance == distance &&
             edge.cause == cause;
    });
  }
  Schedule list(const ScheduleChoices &choices) const {
    return listSchedule(graph, choices).value_or(Schedule{graph.block, {}});
  }
  SchedulePlan plan() { return planSchedule(graph, facts, model); }

  KernelFacts facts;
  DependenceGraph graph;
  RegisterModel model;
  SmallVector<unsigned> gemms;
};

class LoopPlans : public KernelTest {
protected:
  Loop lowerLoop(const std::string &body, const std::string &attributes = "") {
    return Loop(lower(body, "start-gemms", attributes));
  }
};
} // namespace

/// The steps in order, with a prime on those of the late stage.
static std::string describe(const Schedule &schedule) {
  return llvm::join(
      llvm::map_range(schedule.steps,
                      [](const Step &step) {
                        return step.op->getName().stripDialect().str() +
                               (step.stage > 0 ? "'" : "");
                      }),
      " ");
}

TEST_F(LoopPlans, AGemmDependsOnTheIssueOfTheOneBefore) {
  Loop loop = lowerLoop(writeGemm(256));
  unsigned gemm = loop.gemms[0], await = loop.graph.getEnd(gemm);
  unsigned wait = loop.getNode<WaitOp>(), release = loop.getNode<ReleaseOp>();
  EXPECT_TRUE(loop.hasEdge(gemm, gemm, 1, Dependence::Sum));
  EXPECT_FALSE(loop.hasEdge(await, gemm, 1, Dependence::Value));
  EXPECT_TRUE(loop.hasEdge(wait, gemm, 0, Dependence::Value));
  EXPECT_TRUE(loop.hasEdge(await, release, 0, Dependence::Ring));
  EXPECT_TRUE(loop.hasEdge(release, wait, 4, Dependence::Refill));
}

TEST_F(LoopPlans, ChoicesDecideTheWholeOrder) {
  Loop loop = lowerLoop(writeTwoGemms(128));
  EXPECT_EQ(describe(loop.list({})),
            "wait async_gemm await exp2 truncf async_gemm await release");
  EXPECT_EQ(describe(loop.list({loop.gemms, {loop.gemms[1]}})),
            "wait async_gemm async_gemm' await exp2 await' release' truncf");
}

TEST_F(LoopPlans, NoGemmIsIssuedBeforeItsOperandIsMade) {
  Loop loop = lowerLoop(writeTwoGemms(128));
  EXPECT_FALSE(listSchedule(loop.graph, {{loop.gemms[1], loop.gemms[0]}, {}}));
}

TEST_F(LoopPlans, ALateGemmTradesRegistersForTime) {
  Loop loop = lowerLoop(writeTwoGemms(128));
  Timeline timeline(loop.graph, loop.facts);
  Schedule plain = loop.list({});
  Schedule staged = loop.list({loop.gemms, {loop.gemms[1]}});
  // Two products of 128 cubed, at 2,048 multiply-adds in a clock.
  EXPECT_EQ(timeline.getTensorClocks(), 2048);
  EXPECT_GE(timeline.getPeriod(plain),
            timeline.getTensorClocks() + timeline.getVectorClocks());
  EXPECT_LT(timeline.getPeriod(staged), timeline.getPeriod(plain));
  EXPECT_GE(timeline.getPeriod(staged), timeline.getTensorClocks());
  // The two accumulators, and then the earlier trip's operand as well.
  EXPECT_EQ(loop.model.getPeak(plain), 64 + 64);
  EXPECT_EQ(loop.model.getPeak(staged), 64 + 64 + 32);
}

TEST_F(LoopPlans, TheSearchFindsAScheduleThatTheVerifierAccepts) {
  Loop loop = lowerLoop(writeTwoGemms(128));
  SchedulePlan plan = loop.plan();
  EXPECT_TRUE(plan.schedule.hasLateSteps());
  EXPECT_TRUE(planTurns(plan.schedule, loop.graph, loop.facts));
  EXPECT_EQ(llvm::count_if(plan.schedule.steps,
                           [](const Step &step) { return step.turn; }),
            2);
  plan.schedule.write();
  EXPECT_TRUE(succeeded(verifySchedules(kernel)));

  ScopedDiagnosticHandler quiet(context.get(),
                                [](Diagnostic &) { return success(); });
  std::reverse(plan.schedule.steps.begin(), plan.schedule.steps.end());
  plan.schedule.write();
  EXPECT_TRUE(failed(verifySchedules(kernel)));
}

TEST_F(LoopPlans, AScheduleThatWouldSpillGivesWay) {
  Loop loop = lowerLoop(writeTwoGemms(224), "threads = 256");
  SchedulePlan plan = loop.plan();
  EXPECT_LE(plan.registers, RegisterBudget::getMost(kernel).consumer);
  std::string cause = plan.refusal ? plan.refusal->cause : "";
  EXPECT_TRUE(StringRef(cause).ends_with("registers, of 240")) << cause;
}

TEST_F(LoopPlans, PiecesOfAStoreWaitInWhatTheLoopLeaves) {
  auto countDeferred = [&](int64_t columns) {
    Loop loop = lowerLoop(writeGemm(columns));
    loop.model.adopt(loop.plan().schedule);
    StorePlan plan = planStores(kernel, getGrid(kernel), loop.model);
    return plan.stores.empty() ? 0 : plan.stores[0].deferred;
  };
  // A piece has 32 columns, which take 16 registers.
  EXPECT_EQ(countDeferred(128), 4);
  EXPECT_EQ(countDeferred(192), 6);
  EXPECT_EQ(countDeferred(256), 4);
}

TEST_F(LoopPlans, OnlyAWideSumThatWasJustScaledIsStaggered) {
  auto countStaggers = [&](int64_t columns, bool scales) {
    std::string body = writeGemm(columns),
                gemm = "%next = tile.gemm %a, %b, %acc";
    if (scales)
      body.replace(body.find(gemm), gemm.size(),
                   fill("%half = arith.negf %acc : tensor<128x$xf32>\n"
                        "%next = tile.gemm %a, %b, %half",
                        columns));
    return planStaggers(lowerLoop(body).plan().schedule).size();
  };
  EXPECT_EQ(countStaggers(256, true), 1U);
  EXPECT_EQ(countStaggers(128, true), 0U);
  EXPECT_EQ(countStaggers(256, false), 0U);
}

TEST_F(LoopPlans, AKernelWhoseLoopSpillsIsNotPersistent) {
  auto persists = [&](int64_t keys) {
    return lower(writeTwoGemms(keys), "form-rings", "threads = 256")
        .getPersistent();
  };
  EXPECT_EQ(persists(256), true);
  EXPECT_EQ(persists(320), false);
}

TEST(RegisterBudget, RolesNeverTakeMoreThanTheBlockHas) {
  for (const GpuTarget &target : getTargets()) {
    for (int64_t threads : {128, 256, 384, 512}) {
      for (HelperLoad load :
           {HelperLoad::Squeezed, HelperLoad::Issuing, HelperLoad::Copying}) {
        auto budget = RegisterBudget::get(target, threads, 128, load);
        EXPECT_LE(budget.consumer * threads + budget.helper * 128,
                  budget.entry * (threads + 128));
        EXPECT_LE(budget.entry * (threads + 128), 65536);
        EXPECT_TRUE(target.hasSetMaxNReg || !budget.isSplit());
      }
    }
  }
}
