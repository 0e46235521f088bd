//===- WgmmaRegisters.cpp - The registers of a wgmma in flight ------------===//
//
// ptxas gives both sides of a plain `mov` one register, so a `mov` passes the
// hazard on and is none itself.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"

using namespace tile::sim;

WgmmaRegisters::WgmmaRegisters(const Kernel &kernel)
    : tags(kernel.channels.contains(Channel::Wgmma) ? kernel.numRegisters : 0) {
}

void WgmmaRegisters::failInFlight(const Warp &warp, Reg reg,
                                  std::string_view verb) const {
  warp.fail(Fault::RegisterInFlight,
            concat(verb, tags[reg].shape ? " an accumulator" : " an A register",
                   " whose wgmma no wgmma.wait_group has covered"),
            {{warp.grid.kernel.locate(tags[reg].wgmma),
              "this wgmma may still be in flight"}});
}

void WgmmaRegisters::use(const Warp &warp, const Instruction &instruction) {
  if (instruction.registers == Instruction::Registers::ChecksItself)
    return;
  if (instruction.registers == Instruction::Registers::Renames) {
    Tag source = instruction.reads.empty() ? Tag{} : tags[instruction.reads[0]];
    for (Reg reg : instruction.writes) {
      if (isInFlight(reg) && source.time <= completed)
        failInFlight(warp, reg, "overwrites");
      tags[reg] = source;
    }
    return;
  }
  for (Reg reg : instruction.reads)
    if (isInFlight(reg) && tags[reg].shape)
      failInFlight(warp, reg, "reads");
  for (Reg reg : instruction.writes) {
    if (isInFlight(reg))
      failInFlight(warp, reg, "overwrites");
    tags[reg] = {0, 0, 0, fences + 1, warp.pc};
  }
}

uint32_t WgmmaRegisters::issue(const Warp &warp, unsigned shape,
                               const std::vector<Reg> &accumulator,
                               const std::vector<Reg> &a) {
  if (!fences)
    warp.fail(Fault::RegisterInFlight, "has no wgmma.fence before it");
  ++issued;
  auto take = [&](Reg reg, unsigned use) {
    Tag &tag = tags[reg];
    if (isInFlight(reg) && tag.shape != use)
      failInFlight(warp, reg, "takes, in another shape,");
    if (tag.fenceNeeded > fences)
      warp.fail(Fault::RegisterInFlight,
                "takes a register that was written after the last wgmma.fence",
                {{warp.grid.kernel.locate(tag.writer), "it was written here"}});
    tag = {issued, warp.pc, use, 0, 0};
  };
  for (Reg reg : a)
    take(reg, 0);
  for (Reg reg : accumulator)
    take(reg, shape);
  return issued;
}
