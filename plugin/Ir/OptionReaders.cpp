//===- OptionReaders.cpp - Functions that look up an option ---------------===//

#include "Ir/OptionReaders.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace occupancy;

static bool onlyReadsOperands(const Instruction &I) {
  switch (I.Op) {
  case Opcode::Constant:
  case Opcode::Unknown:
  case Opcode::Copy:
  case Opcode::Cast:
  case Opcode::CompareText:
  case Opcode::TextLength:
  case Opcode::ParseNumber:
  case Opcode::TextAddress:
  case Opcode::Offset:
  case Opcode::Element:
  case Opcode::Load:
  case Opcode::Call:
    return true;
  default:
    return isArithmetic(I.Op);
  }
}

static bool searchesText(const Function &Library) {
  StringRef Name = Library.Name;
  return Library.CallEffects != Function::Effects::Arbitrary &&
         is_contained({"strncmp", "strcasecmp", "strncasecmp", "strchr",
                       "strrchr", "strstr", "strspn", "strcspn", "memcmp"},
                      Name);
}

/// 0 and -1 say that an option is missing, and 1 that a flag is there. Any
/// other constant is a default, which must be judged.
static bool isSentinel(const Block &B, const Instruction &I) {
  auto IsBit = [](const Instruction &Of) {
    return Of.Op == Opcode::Constant && (Of.Number == 0 || Of.Number == 1);
  };
  return IsBit(I) ||
         (I.Op == Opcode::Subtract && all_of(I.Operands, [&](Register R) {
            return any_of(B.Instructions, [&](const Instruction &Other) {
              return Other.Result == R && IsBit(Other);
            });
          }));
}

/// `return n / 256;` would be no input: it is 0 for many n.
static bool returnsWhatItRead(const Function &F) {
  SmallSetVector<Register, 8> Results;
  for (const Block &B : F.Blocks)
    if (B.Terminator == Block::Exit::Return && B.Operand != NoIndex)
      Results.insert(B.Operand);
  bool HasRead = false;
  for (size_t Next = 0; Next != Results.size(); ++Next) {
    if (Results[Next] < F.Parameters.size())
      return false;
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions) {
        if (I.Result != Results[Next])
          continue;
        HasRead |= I.Op == Opcode::ParseNumber || I.Type == BoolType;
        if (I.Op == Opcode::Copy || I.Op == Opcode::Cast)
          Results.insert(I.Operands[0]);
        else if (I.Op != Opcode::ParseNumber && I.Op != Opcode::Unknown &&
                 !isSentinel(B, I))
          return false;
      }
  }
  return HasRead;
}

/// Whether \p R is only ever a copy of the register \p Original.
static bool isCopyOf(const Function &F, Register R, Register Original) {
  SmallSetVector<Register, 4> Copies;
  Copies.insert(R);
  for (size_t Next = 0; Next != Copies.size(); ++Next) {
    if (Copies[Next] < F.Parameters.size() && Copies[Next] != Original)
      return false;
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions) {
        if (I.Result != Copies[Next])
          continue;
        if (I.Op != Opcode::Copy)
          return false;
        Copies.insert(I.Operands[0]);
      }
  }
  return true;
}

/// `*text = argv[i] + length;` in `find(argc, argv, name, char **text)`
static bool storesText(const Function &F, const Instruction &I) {
  return I.Op == Opcode::Store && I.Type.IsPointer &&
         F.Parameters.size() == TextOperand + 1 &&
         isCopyOf(F, I.Operands[0], TextOperand);
}

bool occupancy::handsBackText(const Function &F) {
  return any_of(F.Blocks, [&](const Block &B) {
    return any_of(B.Instructions,
                  [&](const Instruction &I) { return storesText(F, I); });
  });
}

bool occupancy::isOptionReader(const Program &P, uint32_t FunctionIndex) {
  bool Searches = false;
  SmallSetVector<uint32_t, 4> Reached;
  Reached.insert(FunctionIndex);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const Function &F = P.Functions[Reached[Next]];
    if (F.IsDoubtful || (F.Blocks.empty() && !searchesText(F)))
      return false;
    Searches |= F.Blocks.empty();
    auto IsPlain = [&](const Instruction &I) {
      return onlyReadsOperands(I) || (Next == 0 && storesText(F, I));
    };
    for (const Block &B : F.Blocks) {
      if (B.Terminator > Block::Exit::Return ||
          !all_of(B.Instructions, IsPlain))
        return false;
      for (const Instruction &I : B.Instructions)
        if (I.Op == Opcode::Call)
          Reached.insert(I.Target);
    }
  }
  return Searches && returnsWhatItRead(P.Functions[FunctionIndex]);
}

bool occupancy::testsParsedNumber(const Function &F) {
  SmallSetVector<Register, 8> Parsed;
  for (const Block &B : F.Blocks)
    for (const Instruction &I : B.Instructions)
      if (I.Op == Opcode::ParseNumber)
        Parsed.insert(I.Result);
  for (size_t Next = 0; Next != Parsed.size(); ++Next)
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions) {
        if (!is_contained(I.Operands, Parsed[Next]))
          continue;
        if ((I.Op != Opcode::Copy && I.Op != Opcode::Cast) ||
            I.Type == BoolType)
          return true;
        Parsed.insert(I.Result);
      }
  return false;
}
