//===- Warp.cpp - Running the lanes of one warp ---------------------------===//

#include "Machine.h"

#include <algorithm>

using namespace tile::sim;
using Flow = Instruction::Flow;

/// Short enough that a warp which spins on memory lets the others run.
constexpr unsigned kStepsPerTurn = 4096;

Warp::Warp(Block &block, unsigned indexInBlock)
    : grid(block.cluster.grid), cluster(block.cluster), block(block),
      indexInBlock(indexInBlock),
      indexInCluster(block.rank * grid.warpsPerBlock + indexInBlock),
      knowledge(grid.clockLayout, indexInCluster),
      localMemory(size_t(grid.kernel.localBytes) * kWarpSize, kPoison),
      wgmmaRegisters(grid.kernel),
      registersPerThread(grid.kernel.getEntryRegisters()),
      registers(&grid.registers[size_t(indexInCluster) *
                                grid.kernel.numRegisters * kWarpSize]) {
  unsigned threads = grid.shape.threads - indexInBlock * kWarpSize;
  live = threads >= kWarpSize ? kAllLanes : laneBit(threads) - 1;
  paths.push_back({0, false, live});
  presetRegisters();
}

static uint64_t getBase(Preset::Base base, const Warp &warp, unsigned lane) {
  const LaunchShape &shape = warp.grid.shape;
  uint64_t shared = warp.block.rank << kSharedRankShift;
  switch (base) {
  case Preset::Zero:
    break;
  case Preset::StaticShared:
    return shared + kReservedSharedBytes;
  case Preset::DynamicShared:
    return shared + warp.grid.kernel.getDynamicSharedOffset();
  case Preset::DynamicSharedBytes:
    return shape.dynamicSharedBytes;
  case Preset::Thread:
    return warp.indexInBlock * kWarpSize + lane;
  case Preset::Threads:
    return shape.threads;
  case Preset::Lane:
    return lane;
  case Preset::LaneMaskEq:
    return laneBit(lane);
  case Preset::LaneMaskLt:
    return laneBit(lane) - 1;
  case Preset::WarpInBlock:
    return warp.indexInBlock;
  case Preset::BlockIndex:
    return warp.block.index;
  case Preset::Blocks:
    return shape.blocks;
  case Preset::ClusterIndex:
    return warp.cluster.index;
  case Preset::Clusters:
    return shape.blocks / shape.clusterSize;
  case Preset::Rank:
    return warp.block.rank;
  case Preset::ClusterSize:
    return shape.clusterSize;
  }
  return 0;
}

void Warp::presetRegisters() {
  for (const Preset &preset : grid.kernel.presets) {
    // The first cluster has left the literals in place.
    if (preset.base == Preset::Zero && cluster.index != 0)
      continue;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      (*this)[preset.reg][lane] =
          getBase(preset.base, *this, lane) + preset.addend;
  }
}

void Warp::remove(LaneMask lanes) {
  for (Path &path : paths)
    path.lanes &= ~lanes;
  paths.erase(std::remove_if(paths.begin(), paths.end(),
                             [](const Path &path) { return !path.lanes; }),
              paths.end());
}

void Warp::move(LaneMask lanes, uint32_t to, bool isWaiting) {
  if (!lanes)
    return;
  remove(lanes);
  auto place = paths.begin();
  for (; place != paths.end() && place->pc <= to; ++place) {
    if (place->pc == to && place->isWaiting == isWaiting) {
      place->lanes |= lanes;
      return;
    }
  }
  paths.insert(place, {to, isWaiting, lanes});
}

LaneMask Warp::applyGuard(const Instruction &instruction, LaneMask lanes) {
  if (instruction.guard == kNoReg)
    return lanes;
  const uint64_t *guard = (*this)[instruction.guard];
  LaneMask set = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    set |= LaneMask(guard[lane] & 1) << lane;
  return lanes & (instruction.guardIsNegated ? ~set : set);
}

LaneMask Warp::getMissingLanes(const Instruction &instruction, LaneMask lanes) {
  if (instruction.members == kNoReg)
    return live & ~lanes;
  LaneMask needed = 0;
  forEachLane(lanes, [&](unsigned lane) {
    LaneMask members = (*this)[instruction.members][lane];
    if (!(members & laneBit(lane)))
      fail(Fault::IllegalInstruction,
           concat("runs on lane ", lane, ", which its mask ", hex(members),
                  " leaves out"));
    needed |= members;
  });
  return needed & live & ~lanes;
}

void Warp::execute(const Instruction &instruction, LaneMask lanes) {
  if (grid.clockLayout.has(Channel::Wgmma))
    wgmmaRegisters.use(*this, instruction);
  if (instruction.run)
    instruction.run(*this, lanes);
}

bool Warp::stepControl(LaneMask lanes) {
  const Instruction &instruction = getInstruction();
  LaneMask active = applyGuard(instruction, lanes);
  if (active != lanes) {
    move(lanes & ~active, pc + 1);
    return true;
  }
  if (instruction.flow == Flow::Branch && instruction.selector == kNoReg) {
    move(lanes, instruction.targets[0]);
  } else if (instruction.flow == Flow::Branch) {
    forEachLane(lanes, [&](unsigned lane) {
      uint32_t choice = (*this)[instruction.selector][lane];
      if (choice >= instruction.targets.size())
        fail(Fault::IllegalInstruction, concat("has no target ", choice));
      move(laneBit(lane), instruction.targets[choice]);
    });
  } else if (instruction.flow == Flow::Exit) {
    knowledge.release(lanes, block.exitClock);
    live &= ~lanes;
    remove(lanes);
    ++cluster.signals;
    for (NamedBarrier &barrier : block.barriers)
      block.settleBarrier(barrier);
    cluster.settleBarrier();
  } else {
    if (instruction.flow == Flow::Together &&
        getMissingLanes(instruction, lanes))
      return false;
    execute(instruction, lanes);
    move(lanes, instruction.poll ? pc : pc + 1, bool(instruction.poll));
  }
  return true;
}

bool Warp::step(Path path) {
  const Instruction *code = grid.kernel.code.data();
  pc = path.pc;
  if (path.isWaiting) {
    LaneMask released = code[pc].poll(*this, path.lanes);
    move(released, pc + 1);
    return released;
  }
  if (code[pc].flow != Flow::Next) {
    bool moved = stepControl(path.lanes);
    block.steps += moved;
    return moved;
  }
  // Stop where other lanes stand, so as to go on with them.
  auto ahead = std::find_if(paths.begin(), paths.end(),
                            [&](const Path &other) { return other.pc > pc; });
  uint32_t stop = ahead == paths.end() ? UINT32_MAX : ahead->pc;
  for (; pc != stop && code[pc].flow == Flow::Next; ++pc)
    if (LaneMask active = applyGuard(code[pc], path.lanes))
      execute(code[pc], active);
  block.steps += pc - path.pc;
  move(path.lanes, pc);
  return true;
}

bool Warp::takeTurn() {
  bool moved = false;
  uint64_t end = block.steps + kStepsPerTurn;
  for (size_t i = 0; i < paths.size() && block.steps < end;) {
    if (!step(paths[i])) {
      ++i;
      continue;
    }
    moved = true;
    i = 0;
    if (block.steps > grid.options.stepLimit)
      fail(Fault::StepLimit,
           concat("is still running after its block's limit of ",
                  grid.options.stepLimit,
                  " warp instructions; raise the limit if the loop does end"));
    // One time-out is enough: the retry must be able to block again.
    if (cluster.isTimingOut)
      break;
  }
  return moved;
}

static std::string describeLanes(LaneMask lanes) {
  if (countLanes(lanes) == 1)
    return concat("lane ", firstLane(lanes));
  return "lanes " + hex(lanes);
}

void Warp::explainWaits(std::vector<std::pair<uint32_t, std::string>> &waits) {
  for (const Path &path : paths) {
    pc = path.pc;
    const Instruction &instruction = getInstruction();
    std::string text =
        path.isWaiting
            ? instruction.explain(*this, path.lanes)
            : "its " + describeLanes(getMissingLanes(instruction, path.lanes));
    if (path.lanes != live)
      text += ", on " + describeLanes(path.lanes);
    waits.emplace_back(pc, std::move(text));
  }
}

Event Warp::getEvent(Stamp stamp) const {
  return {stamp, pc, cluster.index, uint16_t(indexInCluster)};
}

uint32_t Warp::getUniform(Reg reg, LaneMask lanes) {
  uint32_t value = (*this)[reg][firstLane(lanes)];
  forEachLane(lanes, [&](unsigned lane) {
    if (uint32_t((*this)[reg][lane]) != value)
      fail(Fault::IllegalInstruction,
           "has an operand that differs between its lanes");
  });
  return value;
}

void Warp::requireAllLanes(LaneMask lanes) const {
  if (lanes != kAllLanes)
    fail(Fault::IllegalInstruction,
         "needs the whole warp, but has only " + describeLanes(lanes));
}

void Warp::matchWarpgroup(uint64_t first, uint64_t second) {
  WarpgroupLog &log = block.warpgroups[indexInBlock / kWarpsPerWarpgroup];
  size_t position = warpgroupSteps++ - log.finished;
  if (position == log.steps.size())
    log.steps.push_back({pc, first, second, 0});
  WarpgroupLog::Step &step = log.steps[position];
  if (step.pc != pc)
    fail(Fault::IllegalInstruction, "is out of step with its warpgroup",
         {{grid.kernel.locate(step.pc), "another warp executed this instead"}});
  if (step.first != first || step.second != second)
    fail(Fault::IllegalInstruction,
         "has other descriptors than the rest of its warpgroup");
  if (++step.warps == kWarpsPerWarpgroup) {
    log.steps.pop_front();
    ++log.finished;
  }
}

void Warp::fail(Fault kind, std::string message,
                std::vector<Finding::Note> notes) const {
  raise(kind, grid.kernel.locate(pc),
        concat("'", getInstruction().name, "' in ",
               cluster.describeWarp(cluster.index, indexInCluster), " ",
               message),
        std::move(notes));
}
