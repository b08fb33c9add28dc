//===- Verifier.cpp - Well-formedness of launch programs ------------------===//

#include "Record/Verifier.h"
#include "Record/DeviceProperty.h"

using namespace llvm;
using namespace occupancy;

static bool isOptionalIndex(uint32_t Index, size_t Size) {
  return Index == NoIndex || Index < Size;
}

static bool isValidType(IntType Type) {
  return Type.Bits >= 1 && Type.Bits <= 64;
}

static bool hasItsOperands(const Program &P, const Instruction &I) {
  size_t Count = I.Operands.size();
  auto Index = static_cast<uint64_t>(I.Immediate);
  switch (I.Op) {
  case Opcode::Constant:
  case Opcode::Unknown:
  case Opcode::LocalAddress:
  case Opcode::Allocate:
  case Opcode::Release:
    return true;
  case Opcode::Copy:
  case Opcode::Cast:
  case Opcode::Offset:
  case Opcode::Load:
  case Opcode::ZeroBytes:
  case Opcode::Clobber:
  case Opcode::Escape:
  case Opcode::CallIndirect:
    return Count >= 1;
  case Opcode::GlobalAddress:
    return Index < P.Globals.size();
  case Opcode::FunctionAddress:
  case Opcode::Call:
    return Index < P.Functions.size();
  case Opcode::KernelAddress:
    return Index < P.Kernels.size();
  case Opcode::DeviceProperty:
    return Index < deviceProperties().size();
  case Opcode::RuntimeCall: {
    constexpr size_t Counts[] = {2, 1, 2, 3, 2, 4, 5, 4};
    static_assert(std::size(Counts) == size_t(RuntimeFunction::Last) + 1);
    return Index < std::size(Counts) && Count == Counts[Index];
  }
  case Opcode::Launch:
    return Index < P.Sites.size() && Count == NumLaunchOperands;
  default:
    return I.Op <= Opcode::Last && Count == 2;
  }
}

static bool isValidBlock(const Program &P, const Function &F, const Block &B) {
  auto IsRegister = [&](Register R) { return R < F.NumRegisters; };
  auto IsValid = [&](const Instruction &I) {
    return hasItsOperands(P, I) && isValidType(I.Type) &&
           all_of(I.Operands, IsRegister) &&
           isOptionalIndex(I.Result, F.NumRegisters) &&
           isOptionalIndex(I.Place, P.Places.size());
  };
  bool Branches = B.Terminator == Block::Exit::Branch;
  size_t Successors = Branches ? 2 : B.Terminator == Block::Exit::Jump;
  return all_of(B.Instructions, IsValid) &&
         B.Terminator <= Block::Exit::Abort &&
         B.Successors.size() == Successors &&
         all_of(B.Successors, [&](auto S) { return S < F.Blocks.size(); }) &&
         (IsRegister(B.Operand) || (!Branches && B.Operand == NoIndex)) &&
         isOptionalIndex(B.Handler, F.Blocks.size()) &&
         isOptionalIndex(B.Place, P.Places.size());
}

static bool isValidFunction(const Program &P, const Function &F) {
  constexpr uint32_t MaxRegisters = 1 << 22;
  return F.Parameters.size() <= F.NumRegisters &&
         F.NumRegisters <= MaxRegisters &&
         all_of(F.Parameters,
                [&](const Parameter &Param) {
                  return isValidType(Param.Type) &&
                         isOptionalIndex(Param.Place, P.Places.size());
                }) &&
         all_of(F.Blocks,
                [&](const Block &B) { return isValidBlock(P, F, B); });
}

bool occupancy::isWellFormed(const Program &P) {
  auto ValidPlace = [&](const Place &At) {
    return At.File < P.Files.size() &&
           isOptionalIndex(At.Suppression, P.Suppressions.size());
  };
  auto ValidSite = [&](const LaunchSite &Site) {
    return Site.Place < P.Places.size() && Site.Owner < P.Functions.size() &&
           isOptionalIndex(Site.NamedKernel, P.Kernels.size());
  };
  auto ValidKernel = [&](const KernelDeclaration &K) {
    return isOptionalIndex(K.Place, P.Places.size());
  };
  auto ValidGlobal = [&](const Global &G) {
    return isOptionalIndex(G.Initializer, P.Functions.size());
  };
  return all_of(P.Places, ValidPlace) && all_of(P.Sites, ValidSite) &&
         all_of(P.Kernels, ValidKernel) && all_of(P.Globals, ValidGlobal) &&
         all_of(P.Functions,
                [&](const Function &F) { return isValidFunction(P, F); });
}
