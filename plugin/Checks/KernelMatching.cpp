//===- KernelMatching.cpp - Declared kernels to compiled ones -------------===//
//
// nvcc and Clang mangle internal names differently, so names are compared
// demangled. They may also number a function's lambdas differently, and then an
// equal name is the wrong kernel. Kernels whose names differ only in those
// numbers are therefore matched as a set, in order.
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelMatching.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;
using namespace occupancy;

KernelMatcher::KernelMatcher(ArrayRef<KernelDeclaration> Declared,
                             bool IsClang) {
  for (const KernelDeclaration &K : Declared)
    Symbols.push_back(IsClang ? K.ClangSymbol : K.Symbol);
}

const KernelMatcher::Name &KernelMatcher::nameOf(StringRef Symbol) {
  auto [Entry, IsNew] = Names.try_emplace(Symbol);
  Name &Result = Entry->second;
  if (!IsNew)
    return Result;
  // The demangler writes 'lambda' for the first and 'lambda0' for the second.
  std::string Canonical = canonicalKernelName(Symbol);
  constexpr StringLiteral Marker = "'lambda";
  StringRef Rest = Canonical;
  for (size_t At; (At = Rest.find(Marker)) != StringRef::npos;) {
    Result.Shape += Rest.take_front(At + Marker.size());
    Rest = Rest.drop_front(At + Marker.size());
    int Number = 0;
    Result.LambdaNumbers.push_back(Rest.consumeInteger(10, Number) ? -1
                                                                   : Number);
  }
  Result.Shape += Rest;
  return Result;
}

std::vector<Match> KernelMatcher::match(ArrayRef<Kernel> Compiled) {
  struct Group {
    std::multimap<std::vector<int>, size_t> Declared;
    std::multimap<std::vector<int>, const Kernel *> Compiled;
  };
  StringMap<Group> Groups;
  for (auto [Index, Symbol] : enumerate(Symbols))
    Groups[nameOf(Symbol).Shape].Declared.emplace(nameOf(Symbol).LambdaNumbers,
                                                  Index);
  for (const Kernel &K : Compiled)
    if (auto Found = Groups.find(nameOf(K.Symbol).Shape); Found != Groups.end())
      Found->second.Compiled.emplace(nameOf(K.Symbol).LambdaNumbers, &K);

  std::vector<Match> Matches(Symbols.size());
  for (const Group &G : make_second_range(Groups)) {
    auto IsUnique = [](const auto &Side) {
      return all_of(Side, [&](auto &E) { return Side.count(E.first) == 1; });
    };
    bool Pairs = G.Declared.size() == G.Compiled.size() &&
                 IsUnique(G.Declared) && IsUnique(G.Compiled);
    auto Next = G.Compiled.begin();
    for (const auto &[Numbers, Index] : G.Declared) {
      Match &M = Matches[Index];
      if (Pairs)
        M.Compiled = (Next++)->second;
      // Different symbols can demangle alike; then only an equal one will do.
      for (const Kernel *K : make_second_range(G.Compiled))
        if (!Pairs && Numbers.empty() && K->Symbol == Symbols[Index] &&
            count(Symbols, K->Symbol) == 1 &&
            count_if(G.Compiled, [&](auto &E) {
              return E.second->Symbol == K->Symbol;
            }) == 1)
          M.Compiled = K;
      M.IsAmbiguous = !M.Compiled && !G.Compiled.empty();
    }
  }
  return Matches;
}
