//===- Target.cpp - What a module's .target allows ------------------------===//
//
// The rules cover the instructions that the simulator knows, and agree with
// what ptxas accepts.
//
//===----------------------------------------------------------------------===//

#include "Target.h"

#include "Report.h"

#include <algorithm>
#include <charconv>

using namespace tile::sim;

constexpr unsigned kOldestSm = 50;

namespace {
struct Rule {
  unsigned firstSm;
  /// Choices for the opcode's first word, then for each modifier that it must
  /// have, in any order.
  std::string_view pattern;
};
} // namespace

/// Newest first, so that an error names a target that is enough.
constexpr Rule kRules[] = {
    {100, "cvt tf32 satfinite rn|rz"},
    {100, "* f32x2|cta_group::1|cta_group::2"},
    {100, "ld|st v8 b32|s32|u32|f32"},
    {100, "ld|st v4 b64|s64|u64|f64"},
    {100, "redux f32"},
    {100, "add|sub|fma f32 f16|bf16"},
    {90, "elect|getctarank|griddepcontrol|mapa|stmatrix|tensormap"},
    {90, "* cluster|shared::cluster"},
    {90, "* s16x2|u16x2"},
    {90, "add|sub|mul|set|setp|ex2|tanh|atom|red bf16|bf16x2"},
    {90, "atom|red v2|v4|v8"},
    {90, "cp bulk"},
    {90, "cvt bf16 f16|f64|s8|s16|s32|s64|u8|u16|u32|u64|rni|rzi|rmi|rpi"},
    {90, "cvt bf16.bf16"},
    {90, "cvt ftz f32.bf16"},
    {90, "cvt tf32 rn|rz"},
    {90, "fence async|mbarrier_init"},
    {90, "mbarrier try_wait|expect_tx|complete_tx|relaxed"},
    {90, "min|max s32 relu"},
    {90, "prefetch tensormap"},
    {90, "st|red async"},
    {90, "atom b128"},
    {90, "mma f64 m16n8k4|m16n8k8|m16n8k16"},
    {89, "* e4m3|e5m2|e4m3x2|e5m2x2"},
    {86, "min|max xorsign"},
    {80, "mma|wmma f64"},
    {80, "cp|createpolicy|mbarrier|redux"},
    {80, "* bf16|bf16x2|tf32|relu|NaN"},
    {80, "* L2::cache_hint|L2::256B|L2::evict_last|L2::evict_normal"},
    {80, "cvt f16x2"},
    {80, "min|max f16|f16x2"},
    {80, "mma m16n8k16|m16n8k32"},
    {75, "ldmatrix|mma|movmatrix|tanh"},
    {75, "* L2::64B|L2::128B"},
    {75, "ex2 f16|f16x2"},
    {72, "cvt pack"},
    {72, "wmma s8|u8|s32"},
    {70, "bmsk|fence|match|nanosleep|szext|wmma"},
    {70, "* b128"},
    {70, "* relaxed|acquire|release|acq_rel|weak"},
    {70, "* L1::evict_normal|L1::evict_unchanged|L1::evict_first|"
         "L1::evict_last|L1::no_allocate"},
    {70, "cvt satfinite"},
    {70, "cvta|isspacep param|param::entry"},
    {70, "atom|red f16|b16"},
    {61, "dp2a|dp4a"},
    {60, "atom|red cta|gpu|sys|f64|f16x2"},
    {53, "add|sub|mul|fma|neg|abs|set|setp f16|f16x2"},
};

/// Takes the text before the first `separator` off `text`.
static std::string_view takePiece(std::string_view &text, char separator) {
  std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

static bool isAmong(std::string_view word, std::string_view choices) {
  while (!choices.empty())
    if (takePiece(choices, '|') == word)
      return true;
  return false;
}

static bool hasModifier(std::string_view modifiers, std::string_view wanted) {
  for (; !modifiers.empty(); takePiece(modifiers, '.'))
    if (modifiers.substr(0, modifiers.find('.', wanted.size())) == wanted)
      return true;
  return false;
}

static bool matches(std::string_view opcode, std::string_view pattern) {
  std::string_view heads = takePiece(pattern, ' ');
  if (!isAmong(takePiece(opcode, '.'), heads) && heads != "*")
    return false;
  while (!pattern.empty()) {
    std::string_view choices = takePiece(pattern, ' ');
    bool isFound = false;
    while (!isFound && !choices.empty())
      isFound = hasModifier(opcode, takePiece(choices, '|'));
    if (!isFound)
      return false;
  }
  return true;
}

Target Target::parse(Cursor &cursor) {
  Target target;
  do {
    std::string_view word = cursor.expectWord(), rest = word;
    if (!isAmong(takePiece(rest, '_'), "sm|compute"))
      continue;
    target = {};
    target.name = word;
    if (!rest.empty() && isAmong(rest.substr(rest.size() - 1), "a|f")) {
      target.suffix = rest.back();
      rest.remove_suffix(1);
    }
    const char *begin = rest.data(), *end = begin + rest.size();
    if (std::from_chars(begin, end, target.sm).ptr != end)
      target.sm = 0;
  } while (cursor.take(","));
  if (target.sm < kOldestSm)
    cursor.fail(concat("'.target' must name sm_", kOldestSm, " or later"));
  return target;
}

void Target::reject(std::string_view feature, const std::string &needed,
                    unsigned line) const {
  rejectPtx(line, concat("'", feature, "' needs ", needed,
                         ", but the '.target' is ", name));
}

void Target::require(unsigned firstSm, std::string_view feature,
                     unsigned line) const {
  if (sm < firstSm)
    reject(feature, concat("sm_", firstSm, " or later"), line);
}

void Target::checkInstruction(std::string_view opcode, size_t operands,
                              unsigned line) const {
  constexpr unsigned kHopper = 90, kBlackwell = 100;
  if ((sm != kHopper || suffix != 'a') && matches(opcode, "wgmma"))
    reject(opcode, "sm_90a", line);
  if ((sm < kHopper || !suffix) && matches(opcode, "setmaxnreg"))
    reject(opcode, "sm_90a, or a later target that ends in 'a' or 'f'", line);
  // The two families that have tensor memory.
  if (((sm / 10 != 10 && sm / 10 != 11) || !suffix) &&
      matches(opcode, "tcgen05"))
    reject(opcode, "sm_100a, or its like", line);
  if (operands > 3 && matches(opcode, "min|max"))
    require(kBlackwell, opcode, line);
  // An arrival's third operand is its count.
  if (operands > 2 && matches(opcode, "mbarrier arrive") &&
      !matches(opcode, "mbarrier noComplete"))
    require(kHopper, opcode, line);
  for (const Rule &rule : kRules)
    if (sm < rule.firstSm && matches(opcode, rule.pattern))
      require(rule.firstSm, opcode, line);
}
