//===- Linker.cpp - Joining the launch programs of one binary -------------===//

#include "Ir/Linker.h"
#include "Ir/Members.h"
#include "Ir/Verifier.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace occupancy;

/// Appends \p In to \p Out, with its indices moved past what is there.
static void append(Program &Out, Program In) {
  bool IsFirst = Out.Functions.empty();
  forEachIndex(In, [&](uint32_t &Index, FieldKind Kind) {
    Index += Out.tableSize(Kind);
  });
  auto Move = [](auto &To, auto &From) {
    std::move(From.begin(), From.end(), std::back_inserter(To));
  };
  Move(Out.Files, In.Files);
  Move(Out.Places, In.Places);
  Move(Out.Suppressions, In.Suppressions);
  Move(Out.Names, In.Names);
  Move(Out.Sites, In.Sites);
  Move(Out.Kernels, In.Kernels);
  Move(Out.Globals, In.Globals);
  Move(Out.Functions, In.Functions);
  // PTX versions can be told only if all inputs were compiled alike.
  if (IsFirst)
    Out.VirtualArchitectures = In.VirtualArchitectures;
  else if (Out.VirtualArchitectures != In.VirtualArchitectures)
    Out.VirtualArchitectures.clear();
}

/// For each entity, the one that stands for all with its symbol: the first of
/// the strongest. A definition is stronger than a declaration.
static std::vector<uint32_t> resolve(size_t Count,
                                     function_ref<StringRef(uint32_t)> SymbolOf,
                                     function_ref<int(uint32_t)> StrengthOf) {
  StringMap<uint32_t> Chosen;
  for (uint32_t Index = 0; Index != Count; ++Index) {
    uint32_t &First = Chosen.try_emplace(SymbolOf(Index), Index).first->second;
    if (StrengthOf(First) < StrengthOf(Index))
      First = Index;
  }
  std::vector<uint32_t> Resolved;
  for (uint32_t Index = 0; Index != Count; ++Index)
    Resolved.push_back(SymbolOf(Index).empty() ? Index
                                               : Chosen[SymbolOf(Index)]);
  return Resolved;
}

LinkedProgram
occupancy::linkPrograms(ArrayRef<const Program *> Inputs,
                        function_ref<bool(uint32_t, uint32_t)> IsLocal) {
  LinkedProgram Out;
  Program &Code = Out.Code;
  Out.DependsOnOthers.resize(Inputs.size());
  for (auto [Index, Input] : enumerate(Inputs)) {
    append(Code, *Input);
    Out.FunctionOwners.resize(Code.Functions.size(), Index);
    Out.KernelOwners.resize(Code.Kernels.size(), Index);
    append_range(Out.KernelIndices, seq<uint32_t>(Input->Kernels.size()));
  }

  auto HasBody = [&](uint32_t F) { return !Code.Functions[F].Blocks.empty(); };
  // With -fcommon, `int tile;` gives way to another file's `int tile = 16;`.
  auto StrengthOfGlobal = [&](uint32_t G) {
    return Code.Globals[G].HasInitialValue +
           (Code.Globals[G].Initializer != NoIndex);
  };
  std::vector<uint32_t> Functions = resolve(
      Code.Functions.size(),
      [&](uint32_t F) -> StringRef { return Code.Functions[F].Symbol; },
      HasBody);
  std::vector<uint32_t> Globals = resolve(
      Code.Globals.size(),
      [&](uint32_t G) -> StringRef { return Code.Globals[G].Symbol; },
      StrengthOfGlobal);
  std::vector<uint32_t> Kernels = resolve(
      Code.Kernels.size(),
      [&](uint32_t K) -> StringRef {
        return IsLocal(Out.KernelOwners[K], Out.KernelIndices[K])
                   ? StringRef()
                   : Code.Kernels[K].Symbol;
      },
      [&](uint32_t K) { return Code.Kernels[K].IsDefined; });

  for (auto [Index, Target] : enumerate(Kernels)) {
    if (Index == Target)
      continue;
    Code.Kernels[Target].IsReferencedOutside |=
        Code.Kernels[Index].IsReferencedOutside;
    Out.DependsOnOthers[Out.KernelOwners[Index]] = true;
    Out.DependsOnOthers[Out.KernelOwners[Target]] = true;
  }
  for (auto [Index, Target] : enumerate(Functions)) {
    Code.Functions[Target].HasUnlistedCaller |=
        Code.Functions[Index].HasUnlistedCaller;
    Code.Functions[Target].IsNamed |= Code.Functions[Index].IsNamed;
    Code.Functions[Target].IsAssignedToField |=
        Code.Functions[Index].IsAssignedToField;
  }
  for (auto [Index, Target] : enumerate(Globals))
    Code.Globals[Target].HasUnlistedWriter |=
        Code.Globals[Index].HasUnlistedWriter;
  for (LaunchSite &Site : Code.Sites)
    if (Site.NamedKernel != NoIndex)
      Site.NamedKernel = Kernels[Site.NamedKernel];
  // A C or C++ file knows a kernel only as a function that it has no body for.
  StringMap<uint32_t> KernelsBySymbol;
  for (auto [Index, K] : enumerate(Code.Kernels))
    if (!IsLocal(Out.KernelOwners[Index], Out.KernelIndices[Index]))
      KernelsBySymbol[K.Symbol] = Kernels[Index];
  for (const Function &F : Code.Functions)
    if (auto K = KernelsBySymbol.find(F.Symbol); F.HasUnlistedCaller &&
                                                 !F.Symbol.empty() &&
                                                 K != KernelsBySymbol.end()) {
      Code.Kernels[K->second].IsReferencedOutside = true;
      Out.DependsOnOthers[Out.KernelOwners[K->second]] = true;
    }
  for (auto [F, Owner] : zip(Code.Functions, Out.FunctionOwners))
    for (Block &B : F.Blocks)
      for (Instruction &I : B.Instructions) {
        if (I.Op == Opcode::FunctionAddress && !HasBody(Functions[I.Target]))
          if (auto K = KernelsBySymbol.find(Code.Functions[I.Target].Symbol);
              K != KernelsBySymbol.end()) {
            I = {.Op = Opcode::KernelAddress,
                 .Result = I.Result,
                 .Target = K->second};
            Out.DependsOnOthers[Owner] = true;
            Out.DependsOnOthers[Out.KernelOwners[K->second]] = true;
          }
        uint32_t Before = I.Target;
        bool GainsBody = false;
        if (I.Op == Opcode::Call || I.Op == Opcode::FunctionAddress) {
          I.Target = HasBody(Before) ? Before : Functions[Before];
          GainsBody = HasBody(I.Target);
          // The link may show that it has no other callers.
          if (GainsBody && !Code.Functions[I.Target].Symbol.empty())
            Out.DependsOnOthers[Out.FunctionOwners[I.Target]] = true;
        } else if (I.Op == Opcode::GlobalAddress) {
          // Only the link shows who else writes it.
          const Global &Linked = Code.Globals[I.Target = Globals[Before]];
          if (Linked.HasInitialValue &&
              (I.Target != Before || !Linked.IsConstant))
            Out.DependsOnOthers[Owner] = true;
        } else if (I.Op == Opcode::KernelAddress) {
          I.Target = Kernels[Before];
        }
        if (GainsBody && I.Target != Before)
          Out.DependsOnOthers[Owner] = true;
      }
  assert(isWellFormed(Code));
  return Out;
}
