//===- Index.cpp - Polynomials of loops and sizes -------------------------===//

#include "TileDialect/Graph/Expr.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using Term = Index::Term;

static bool isOlder(Expr first, Expr second) { return first->id < second->id; }

// Indices wrap, as the program's own do.
static int64_t add(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) + right);
}
static int64_t multiply(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) * right);
}

//===----------------------------------------------------------------------===//
// Sets of loops
//===----------------------------------------------------------------------===//

Loops graph::unite(ArrayRef<Expr> first, ArrayRef<Expr> second) {
  Loops loops = subtract(second, first);
  llvm::append_range(loops, first);
  llvm::sort(loops, [](Expr a, Expr b) { return a->number < b->number; });
  return loops;
}

Loops graph::intersect(ArrayRef<Expr> first, ArrayRef<Expr> second) {
  return llvm::filter_to_vector<4>(
      first, [&](Expr loop) { return llvm::is_contained(second, loop); });
}

Loops graph::subtract(ArrayRef<Expr> first, ArrayRef<Expr> second) {
  return llvm::filter_to_vector<4>(
      first, [&](Expr loop) { return !llvm::is_contained(second, loop); });
}

Index graph::countPoints(ArrayRef<Expr> loops) {
  Index points = 1;
  for (Expr loop : loops)
    points = points * loop->getExtent();
  return points;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

Index::Index(int64_t constant) {
  if (constant)
    terms.push_back({constant, {}});
}

Index::Index(ArrayRef<Term> given) {
  SmallVector<Term> sorted(given);
  for (Term &term : sorted)
    llvm::sort(term.atoms, isOlder);
  llvm::sort(sorted, [](const Term &a, const Term &b) {
    return std::lexicographical_compare(a.atoms.begin(), a.atoms.end(),
                                        b.atoms.begin(), b.atoms.end(),
                                        isOlder);
  });
  for (Term &term : sorted) {
    if (!terms.empty() && terms.back().atoms == term.atoms)
      terms.back().factor = add(terms.back().factor, term.factor);
    else
      terms.push_back(std::move(term));
  }
  llvm::erase_if(terms, [](const Term &term) { return term.factor == 0; });
}

Index graph::operator+(const Index &left, const Index &right) {
  SmallVector<Term> terms(left.getTerms());
  llvm::append_range(terms, right.getTerms());
  return Index(terms);
}

Index graph::operator-(const Index &left, const Index &right) {
  return left + right * -1;
}

Index graph::operator*(const Index &left, const Index &right) {
  SmallVector<Term> terms;
  for (const Term &first : left.getTerms()) {
    for (const Term &second : right.getTerms()) {
      terms.push_back({multiply(first.factor, second.factor), first.atoms});
      terms.back().atoms.append(second.atoms);
    }
  }
  return Index(terms);
}

std::pair<Index, Index> Index::divide(const Index &divisor) const {
  if (divisor.terms.size() != 1 || divisor.terms[0].factor < 1)
    return {0, *this};
  const Term &by = divisor.terms[0];
  SmallVector<Term> quotient, rest;
  for (const Term &term : terms) {
    if (term.factor % by.factor ||
        !std::includes(term.atoms.begin(), term.atoms.end(), by.atoms.begin(),
                       by.atoms.end(), isOlder)) {
      rest.push_back(term);
      continue;
    }
    quotient.push_back({term.factor / by.factor, {}});
    std::set_difference(term.atoms.begin(), term.atoms.end(), by.atoms.begin(),
                        by.atoms.end(),
                        std::back_inserter(quotient.back().atoms), isOlder);
  }
  return {Index(quotient), Index(rest)};
}

std::optional<Index> Index::divideExactly(const Index &divisor) const {
  auto [quotient, rest] = divide(divisor);
  return rest == 0 ? std::optional(quotient) : std::nullopt;
}

Index graph::getCommonFactor(const Index &first, const Index &second) {
  std::optional<Term> common;
  for (const Term &term :
       llvm::concat<const Term>(first.getTerms(), second.getTerms())) {
    if (!common)
      common = term;
    Term next = {
        static_cast<int64_t>(std::gcd(llvm::AbsoluteValue(term.factor),
                                      llvm::AbsoluteValue(common->factor))),
        {}};
    std::set_intersection(term.atoms.begin(), term.atoms.end(),
                          common->atoms.begin(), common->atoms.end(),
                          std::back_inserter(next.atoms), isOlder);
    common = next;
  }
  return common && common->factor > 0 ? Index(*common) : 1;
}

bool graph::isSmallerStride(const Index &first, const Index &second) {
  auto measure = [](const Index &stride) {
    std::tuple<size_t, uint64_t, int64_t> most;
    // Of a memref's own strides, the later dimensions' come first.
    for (const Term &term : stride.getTerms())
      most = std::max(
          most, {term.atoms.size(), llvm::AbsoluteValue(term.factor),
                 term.atoms.empty() ? 0 : -int64_t{term.atoms[0]->number}});
    return most;
  };
  return measure(first) < measure(second);
}

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

static SmallVector<Expr, 2> getVaryingAtoms(const Term &term) {
  return llvm::filter_to_vector<2>(term.atoms,
                                   [](Expr atom) { return !atom->isOnHost; });
}

bool Term::isLinear() const {
  SmallVector<Expr, 2> varying = getVaryingAtoms(*this);
  return varying.empty() ||
         (varying.size() == 1 && varying[0]->kind == Kind::Loop);
}

std::optional<int64_t> Index::getConstant() const {
  if (terms.empty())
    return 0;
  if (terms.size() == 1 && terms[0].atoms.empty())
    return terms[0].factor;
  return std::nullopt;
}

Expr Index::getAtom() const {
  return terms.size() == 1 && terms[0].factor == 1 && terms[0].atoms.size() == 1
             ? terms[0].atoms[0]
             : nullptr;
}

Loops Index::getLoops() const {
  Loops loops;
  for (const Term &term : terms)
    for (Expr atom : term.atoms)
      loops = unite(loops, atom->loops);
  return loops;
}

bool Index::isLinear() const {
  return llvm::all_of(terms, std::mem_fn(&Term::isLinear));
}

Index Index::filter(function_ref<bool(const Term &)> keep) const {
  Index result;
  llvm::copy_if(terms, std::back_inserter(result.terms), keep);
  return result;
}

Index Index::getBase() const {
  return filter([](const Term &term) { return getVaryingAtoms(term).empty(); });
}

Index Index::getCoefficient(Expr loop) const {
  return filter(std::mem_fn(&Term::isLinear)).divide(of(loop)).first;
}

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

static std::optional<Index> getBound(Expr atom, bool isMost) {
  if (atom->kind == Kind::Loop)
    return isMost ? atom->getExtent() - 1 : 0;
  if (atom->kind != Kind::Quotient)
    return std::nullopt;
  const Index &dividend = atom->indices[0], &divisor = atom->indices[1];
  std::optional<Index> bound =
      isMost ? dividend.getMost() : dividend.getLeast();
  if (!bound)
    return std::nullopt;
  if (bound->getConstant() && divisor.getConstant() > 0)
    return llvm::divideFloorSigned(*bound->getConstant(),
                                   *divisor.getConstant());
  if (!isMost)
    return bound->isNonNegative() ? std::optional<Index>(0) : std::nullopt;
  std::optional<Index> count = (*bound + 1).divideExactly(divisor);
  return count ? std::optional(*count - 1) : std::nullopt;
}

static std::optional<Index> getBound(const Index &index, bool isMost) {
  Index sum;
  for (Term term : index.getTerms()) {
    SmallVector<Expr, 2> varying = getVaryingAtoms(term);
    if (varying.empty()) {
      sum = sum + Index(term);
      continue;
    }
    llvm::erase(term.atoms, varying[0]);
    std::optional<Index> bound =
        getBound(varying[0], isMost == (term.factor > 0));
    if (varying.size() > 1 || !bound ||
        !llvm::all_of(term.atoms, std::mem_fn(&Node::isSize)))
      return std::nullopt;
    sum = sum + Index(term) * *bound;
  }
  return sum;
}

std::optional<Index> Index::getLeast() const { return getBound(*this, false); }
std::optional<Index> Index::getMost() const { return getBound(*this, true); }

bool Index::isNonNegative() const {
  std::optional<Index> least = getLeast();
  return least && llvm::all_of(least->terms, [](const Term &term) {
           return term.factor > 0 &&
                  llvm::all_of(term.atoms, std::mem_fn(&Node::isSize));
         });
}
