//===- SpecialRegisters.cpp - What %tid and its kin hold ------------------===//

#include "SpecialRegisters.h"

using namespace tile::sim;

Word tile::sim::getStaticShared(const Warp &warp, unsigned) {
  return (warp.block.rank << kSharedRankShift) + kReservedSharedBytes;
}

Word tile::sim::getDynamicShared(const Warp &warp, unsigned) {
  return (warp.block.rank << kSharedRankShift) +
         warp.grid.kernel.getDynamicSharedOffset();
}

static Dim3 getThread(const Warp &warp, unsigned lane) {
  return warp.grid.shape.threads.place(warp.indexInBlock * kWarpSize + lane);
}
static Dim3 getThreads(const Warp &warp, unsigned) {
  return warp.grid.shape.threads;
}
static Dim3 getBlock(const Warp &warp, unsigned) {
  return warp.grid.getBlockPosition(warp.cluster.index, warp.block.rank);
}
static Dim3 getBlocks(const Warp &warp, unsigned) {
  return warp.grid.shape.blocks;
}
static Dim3 getCluster(const Warp &warp, unsigned) {
  return warp.grid.getClusters().place(warp.cluster.index);
}
static Dim3 getClusters(const Warp &warp, unsigned) {
  return warp.grid.getClusters();
}
static Dim3 getMember(const Warp &warp, unsigned) {
  return warp.grid.shape.clusterSize.place(warp.block.rank);
}
static Dim3 getMembers(const Warp &warp, unsigned) {
  return warp.grid.shape.clusterSize;
}

using Table = std::map<std::string, Preset::Base, std::less<>>;

template <Dim3 (*get)(const Warp &, unsigned)>
static void addAxes(Table &table, const std::string &name) {
  table[name + ".x"] = [](const Warp &w, unsigned l) -> Word {
    return get(w, l)[0];
  };
  table[name + ".y"] = [](const Warp &w, unsigned l) -> Word {
    return get(w, l)[1];
  };
  table[name + ".z"] = [](const Warp &w, unsigned l) -> Word {
    return get(w, l)[2];
  };
}

static Table buildTable() {
  Table table;
  addAxes<getThread>(table, "%tid");
  addAxes<getThreads>(table, "%ntid");
  addAxes<getBlock>(table, "%ctaid");
  addAxes<getBlocks>(table, "%nctaid");
  addAxes<getCluster>(table, "%clusterid");
  addAxes<getClusters>(table, "%nclusterid");
  addAxes<getMember>(table, "%cluster_ctaid");
  addAxes<getMembers>(table, "%cluster_nctaid");
#define TILE_SIM_REGISTER(name, value)                                         \
  table[name] = [](const Warp &warp, unsigned lane) -> Word { return value; }
  TILE_SIM_REGISTER("WARP_SZ", kWarpSize);
  TILE_SIM_REGISTER("%cluster_ctarank", warp.block.rank);
  TILE_SIM_REGISTER("%cluster_nctarank", warp.grid.blocksPerCluster);
  TILE_SIM_REGISTER("%is_explicit_cluster", warp.grid.blocksPerCluster > 1);
  TILE_SIM_REGISTER("%laneid", lane);
  TILE_SIM_REGISTER("%lanemask_eq", laneBit(lane));
  TILE_SIM_REGISTER("%lanemask_lt", laneBit(lane) - 1);
  TILE_SIM_REGISTER("%lanemask_le", 2 * laneBit(lane) - 1);
  TILE_SIM_REGISTER("%lanemask_ge", ~(laneBit(lane) - 1));
  TILE_SIM_REGISTER("%lanemask_gt", ~(2 * laneBit(lane) - 1));
  TILE_SIM_REGISTER("%warpid", warp.indexInBlock);
  TILE_SIM_REGISTER("%nwarpid", kThreadsPerSm / kWarpSize);
  TILE_SIM_REGISTER("%smid",
                    (Word(warp.cluster.index) * warp.grid.blocksPerCluster +
                     warp.block.rank) %
                        warp.grid.options.smCount);
  TILE_SIM_REGISTER("%nsmid", warp.grid.options.smCount);
  TILE_SIM_REGISTER("%gridid", 1);
  TILE_SIM_REGISTER("%dynamic_smem_size", warp.grid.shape.dynamicSharedBytes);
  TILE_SIM_REGISTER("%total_smem_size",
                    warp.block.shared.size() - kReservedSharedBytes);
  TILE_SIM_REGISTER("%aggr_smem_size", warp.block.shared.size());
  TILE_SIM_REGISTER("%envreg1", warp.grid.workspace >> 32);
  TILE_SIM_REGISTER("%envreg2", warp.grid.workspace);
  // Time goes by one for each instruction of the block.
  for (const char *name :
       {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"})
    TILE_SIM_REGISTER(name, warp.block.steps);
  for (const char *name : {"%clock_hi", "%globaltimer_hi"})
    TILE_SIM_REGISTER(name, warp.block.steps >> 32);
#undef TILE_SIM_REGISTER
  return table;
}

std::optional<Operand> tile::sim::findSpecialRegister(std::string_view name,
                                                      Kernel &kernel) {
  static const Table table = buildTable();
  auto found = table.find(name);
  if (found == table.end())
    return std::nullopt;
  auto startsWith = [&](std::string_view stem) {
    return name.substr(0, stem.size()) == stem;
  };
  kernel.isCooperative |= startsWith("%envreg");
  Operand operand;
  operand.kind = Operand::Symbol;
  operand.base = found->second;
  operand.isTime = startsWith("%clock") || startsWith("%globaltimer");
  return operand;
}
