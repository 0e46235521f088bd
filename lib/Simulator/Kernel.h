//===- Kernel.h - A decoded kernel ------------------------------*- C++ -*-===//
//
// Decoding turns each statement into a closure over register numbers. Literals,
// addresses of variables and special registers become preset registers, so that
// every operand is read in one way.
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SIMULATOR_KERNEL_H
#define TILE_SIMULATOR_KERNEL_H

#include "Clock.h"
#include "Hardware.h"
#include "Report.h"

#include <functional>
#include <map>

namespace tile::sim {

class Warp;

/// A register holds 64 bits for each lane. The bits above its declared width
/// are arbitrary, so whoever reads it truncates.
using Reg = uint32_t;
constexpr Reg kNoReg = ~Reg(0);

/// A register that is set when the block starts, to `base` plus `addend`.
struct Preset {
  enum Base : uint8_t {
    Zero,
    StaticShared,
    DynamicShared,
    DynamicSharedBytes,
    Thread,
    Threads,
    Lane,
    LaneMaskEq,
    LaneMaskLt,
    WarpInBlock,
    BlockIndex,
    Blocks,
    ClusterIndex,
    Clusters,
    Rank,
    ClusterSize
  };

  Reg reg;
  Base base;
  uint64_t addend;
};

/// A line of a file that `.file` has numbered. Line 0 means none.
struct SourcePosition {
  unsigned file = 0;
  unsigned line = 0;
  unsigned column = 0;
};

struct Instruction {
  enum class Flow : uint8_t {
    Next,
    Branch,
    Exit,
    /// Runs once the lanes named by `members`, or else all, have come to it.
    Together,
    /// Runs for whichever lanes come to it, and may then hold them.
    Wait
  };

  /// How it treats the registers of a wgmma in flight.
  enum class Registers : uint8_t { Uses, Renames, ChecksItself };

  std::function<void(Warp &, LaneMask)> run;
  /// If set, lanes wait after `run`. Returns those that may now go on.
  std::function<LaneMask(Warp &, LaneMask)> poll;
  /// Says what the lanes are waiting for.
  std::function<std::string(Warp &, LaneMask)> explain;

  Flow flow = Flow::Next;
  Registers registers = Registers::Uses;
  bool guardIsNegated = false;
  Reg guard = kNoReg;
  Reg members = kNoReg;
  /// Picks among `targets`, where there are several.
  Reg selector = kNoReg;
  std::vector<uint32_t> targets;
  std::vector<Reg> reads;
  std::vector<Reg> writes;

  /// The opcode without its modifiers, for messages.
  std::string_view name;
  unsigned ptxLine = 0;
  SourcePosition source;
};

struct Kernel {
  struct Parameter {
    uint32_t offset;
    uint32_t size;
  };

  std::string name;
  unsigned ptxLine = 0;
  std::vector<Parameter> parameters;
  uint32_t parameterBytes = 0;
  uint32_t localBytes = 0;
  uint32_t staticSharedBytes = 0;
  uint32_t dynamicSharedAlignment = kChunkBytes;

  /// The performance directives; 0 where absent.
  uint64_t maxThreads = 0;
  uint64_t requiredThreads = 0;
  uint64_t requiredClusterSize = 0;
  uint64_t maxClusterSize = 0;
  unsigned minBlocksPerSm = 0;
  unsigned maxRegisters = 0;

  /// Device functions are inlined. The last instruction is an exit.
  std::vector<Instruction> code;
  uint32_t numRegisters = 0;
  std::vector<Preset> presets;
  ChannelSet channels;
  std::map<unsigned, std::string> files;

  Location locate(uint32_t pc) const;
  uint32_t getDynamicSharedOffset() const;
  /// The registers that a thread starts with, or 0 if that is up to ptxas.
  unsigned getEntryRegisters() const;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_KERNEL_H
