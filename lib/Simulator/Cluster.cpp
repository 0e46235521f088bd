//===- Cluster.cpp - Running a grid, cluster by cluster -------------------===//

#include "Machine.h"
#include "Numbers.h"

#include <algorithm>

using namespace tile::sim;

/// How often stuck waits time out to no effect before that is a deadlock.
constexpr unsigned kFruitlessTimeouts = 16;

Grid::Grid(const Kernel &kernel, const LaunchShape &shape,
           const GpuOptions &options, GlobalMemory &memory)
    : kernel(kernel), shape(shape), options(options), memory(memory),
      warpsPerBlock(alignUp(shape.threads, kWarpSize) / kWarpSize),
      clockLayout(kernel.channels, warpsPerBlock * shape.clusterSize),
      parameters(kernel.parameterBytes),
      registers(makeLazyArray<uint64_t>(clockLayout.getThreads() *
                                        kernel.numRegisters)) {}

void Grid::run() {
  memory.forgetAccesses();
  for (uint32_t index = 0; index < shape.blocks / shape.clusterSize; ++index) {
    sharedHistory.clear();
    Cluster(*this, index).run();
  }
  if (options.progress)
    options.progress(shape.blocks, shape.blocks);
}

Block::Block(Cluster &cluster, unsigned rank)
    : cluster(cluster), rank(rank),
      index(cluster.index * cluster.grid.shape.clusterSize + rank) {
  const Grid &grid = cluster.grid;
  shared.assign(grid.shape.dynamicSharedBytes
                    ? grid.kernel.getDynamicSharedOffset() +
                          grid.shape.dynamicSharedBytes
                    : kReservedSharedBytes + grid.kernel.staticSharedBytes,
                kPoison);
  cells.resize(shared.size() / kChunkBytes + 1);
  warpgroups.resize(grid.warpsPerBlock / kWarpsPerWarpgroup + 1);
  for (unsigned warp = 0; warp < grid.warpsPerBlock; ++warp)
    warps.emplace_back(*this, warp);
}

static std::string_view getAdviceOnExit(Channel channel) {
  switch (channel) {
  case Channel::Phase:
    return "wait on the copy's mbarrier first";
  case Channel::BulkRead:
    return "run cp.async.bulk.wait_group.read first";
  case Channel::CpAsync:
    return "wait for the copy first";
  case Channel::Wgmma:
    return "run wgmma.wait_group first";
  default:
    return "wait for that block first";
  }
}

void Block::checkExit() {
  Grid &grid = cluster.grid;
  auto check = [&](const Event &event, uint32_t offset) {
    auto isPending = [&](Stamp stamp) {
      return !grid.clockLayout.covers(exitClock, stamp);
    };
    if (!isPending(event.stamp))
      return;
    raise(Fault::EarlyExit, grid.kernel.locate(event.pc),
          concat(
              "block ", index, " may exit while '",
              grid.kernel.code[event.pc].name, "' in ",
              cluster.describeWarp(event.cluster, event.narrow(isPending).warp),
              " still uses its shared memory at ", hex(offset), "; ",
              getAdviceOnExit(event.stamp.channel)));
  };
  for (size_t chunk = 0; chunk < cells.size(); ++chunk)
    grid.sharedHistory.forEach(cells[chunk], [&](const Access &access) {
      check(access, chunk * kChunkBytes);
    });
  for (const auto &[offset, barrier] : mbarriers)
    for (const auto &[warp, use] : barrier.remoteUses)
      check(use, offset);

  for (const WarpgroupLog &log : warpgroups)
    if (!log.steps.empty())
      raise(Fault::IllegalInstruction, grid.kernel.locate(log.steps[0].pc),
            concat("'", grid.kernel.code[log.steps[0].pc].name, "' in block ",
                   index, " needs a whole warpgroup, but only ",
                   log.steps[0].warps, " of its warps executed it"));
}

Cluster::Cluster(Grid &grid, uint32_t index) : grid(grid), index(index) {
  for (unsigned rank = 0; rank < grid.shape.clusterSize; ++rank)
    blocks.emplace_back(*this, rank);
}

bool Cluster::runRound() {
  if (grid.options.progress)
    grid.options.progress(blocks[0].index, grid.shape.blocks);
  bool moved = false;
  for (Block &block : blocks)
    for (Warp &warp : block.warps)
      moved |= warp.takeTurn();
  return moved;
}

void Cluster::run() {
  auto isRunning = [](const Block &block) {
    return std::any_of(block.warps.begin(), block.warps.end(),
                       [](const Warp &warp) { return warp.live; });
  };
  uint64_t signalsAtTimeout = 0;
  unsigned timeouts = 0;
  while (std::any_of(blocks.begin(), blocks.end(), isRunning)) {
    if (runRound())
      continue;
    // A wait on an mbarrier blocks, which the hardware allows. But it also may
    // return false, and a kernel that only peeks relies on that.
    timeouts = signals == signalsAtTimeout ? timeouts + 1 : 1;
    signalsAtTimeout = signals;
    if (timeouts > kFruitlessTimeouts)
      failDeadlock();
    isTimingOut = true;
    runRound();
    isTimingOut = false;
  }
  for (Block &block : blocks)
    block.checkExit();
}

void Cluster::failDeadlock() {
  std::vector<Finding::Note> notes;
  for (Block &block : blocks) {
    // Warps that are stuck in the same way share a note.
    std::map<std::pair<uint32_t, std::string>, std::vector<unsigned>> groups;
    for (Warp &warp : block.warps) {
      std::vector<std::pair<uint32_t, std::string>> waits;
      warp.explainWaits(waits);
      for (auto &wait : waits)
        groups[wait].push_back(warp.indexInBlock);
    }
    for (const auto &[wait, warps] : groups) {
      std::string who = warps.size() == 1 ? "warp " : "warps ";
      for (unsigned warp : warps)
        who += concat(warp == warps[0] ? "" : ", ", warp);
      notes.push_back({grid.kernel.locate(wait.first),
                       concat(who, " of block ", block.index,
                              warps.size() == 1 ? " waits" : " wait",
                              " here for ", wait.second)});
    }
  }
  Location first = notes[0].location;
  raise(Fault::Deadlock, first,
        concat("no thread of ", blocks.size() == 1 ? "block " : "cluster ",
               index, " can go on"),
        std::move(notes));
}

std::string Cluster::describeWarp(uint32_t cluster, unsigned warp) const {
  return concat("warp ", warp % grid.warpsPerBlock, " of block ",
                cluster * grid.shape.clusterSize + warp / grid.warpsPerBlock);
}

Finding::Note Cluster::makeNote(const Event &event,
                                std::string_view text) const {
  return {grid.kernel.locate(event.pc),
          concat("'", grid.kernel.code[event.pc].name, "' in ",
                 describeWarp(event.cluster, event.warp), " ", text)};
}
