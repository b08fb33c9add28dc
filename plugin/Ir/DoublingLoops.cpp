//===- DoublingLoops.cpp - Rounding up to a power of two ------------------===//

#include "Ir/DoublingLoops.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace occupancy;

static const Instruction *definitionIn(const Block &B, Register R) {
  const auto Found = find_if(
      B.Instructions, [R](const Instruction &I) { return I.Result == R; });
  return Found == B.Instructions.end() ? nullptr : &*Found;
}

/// The register that \p B makes \p R from by copies and casts alone.
static Register sourceOf(const Block &B, Register R) {
  for (const Instruction &I : reverse(B.Instructions))
    if (I.Result == R && (I.Op == Opcode::Copy || I.Op == Opcode::Cast))
      R = I.Operands[0];
  return R;
}

static bool dependsOn(const Block &B, Register R, Register Variable) {
  SmallVector<Register> Sources = {R};
  for (const Instruction &I : reverse(B.Instructions))
    if (is_contained(Sources, I.Result))
      append_range(Sources, I.Operands);
  return is_contained(Sources, Variable);
}

/// Whether \p B changes nothing but \p Variable that another block can see, or
/// its own next trip, as in `while (q < (m /= 2))`.
static bool changesOnly(const Function &F, const Block &B, Register Variable) {
  return all_of(B.Instructions, [&](const Instruction &I) {
    auto Reads = [&](const Instruction &User) {
      return is_contained(User.Operands, I.Result);
    };
    auto Uses = [&](const Block &Other) {
      return &Other == &B ? std::any_of(B.Instructions.data(), &I + 1, Reads)
                          : Other.Operand == I.Result ||
                                any_of(Other.Instructions, Reads);
    };
    return !infoOf(I.Op).HasEffect &&
           (I.Result == Variable || none_of(F.Blocks, Uses));
  });
}

/// The instruction with which \p Body doubles \p Variable, as its last act.
static const Instruction *findDoubling(const Block &Body, Register Variable) {
  if (Body.Instructions.empty() ||
      definitionIn(Body, Variable) != &Body.Instructions.back() ||
      Body.Instructions.back().Op != Opcode::Copy)
    return nullptr;
  const Instruction *Step =
      definitionIn(Body, Body.Instructions.back().Operands[0]);
  if (!Step || (Step->Op != Opcode::Multiply && Step->Op != Opcode::ShiftLeft))
    return nullptr;
  auto IsBy = [&](Register Doubled, Register By, int64_t Wanted) {
    const Instruction *Copy = definitionIn(Body, Doubled);
    const Instruction *Number = definitionIn(Body, sourceOf(Body, By));
    return Copy && Copy->Op == Opcode::Copy && Copy->Operands[0] == Variable &&
           Number && Number->Op == Opcode::Constant && Number->Number == Wanted;
  };
  Register A = Step->Operands[0], B = Step->Operands[1];
  bool Doubles = Step->Op == Opcode::ShiftLeft ? IsBy(A, B, 1)
                                               : IsBy(A, B, 2) || IsBy(B, A, 2);
  return Doubles && !Step->Type.IsFloat ? Step : nullptr;
}

/// Whether \p Head makes \p Value from \p Variable alone, as in `threads * 2`.
static bool isMultipleOf(const Block &Head, Register Value, Register Variable) {
  Value = sourceOf(Head, Value);
  const Instruction *Product = definitionIn(Head, Value);
  if (!Product || Product->Type.IsFloat ||
      (Product->Op != Opcode::Multiply && Product->Op != Opcode::ShiftLeft))
    return Value == Variable;
  auto IsScaled = [&](Register Scaled, Register By) {
    const Instruction *Number = definitionIn(Head, sourceOf(Head, By));
    return sourceOf(Head, Scaled) == Variable && Number &&
           Number->Op == Opcode::Constant && Number->Number > 0;
  };
  Register A = Product->Operands[0], B = Product->Operands[1];
  return IsScaled(A, B) || (Product->Op == Opcode::Multiply && IsScaled(B, A));
}

namespace {
/// `Value < Bound`, or `Value <= Bound`.
struct LoopTest {
  Register Value, Bound;
  bool IsStrict;
};
} // namespace

static std::optional<LoopTest> findTest(const Block &Head) {
  const Instruction *Test =
      Head.Terminator == Block::Exit::Branch
          ? definitionIn(Head, sourceOf(Head, Head.Operand))
          : nullptr;
  if (Test && Test->Op == Opcode::Less)
    return LoopTest{Test->Operands[0], Test->Operands[1], true};
  if (!Test || Test->Op != Opcode::Equal)
    return std::nullopt;
  // `a <= b` is lowered as `(b < a) == 0`.
  const Instruction *Less = definitionIn(Head, Test->Operands[0]);
  const Instruction *Zero = definitionIn(Head, Test->Operands[1]);
  if (!Less || Less->Op != Opcode::Less || !Zero ||
      Zero->Op != Opcode::Constant || Zero->Number != 0)
    return std::nullopt;
  return LoopTest{Less->Operands[1], Less->Operands[0], false};
}

static void replaceLoop(Function &F, uint32_t HeadIndex) {
  const Block &Head = F.Blocks[HeadIndex];
  std::optional<LoopTest> Test = findTest(Head);
  if (!Test || F.Blocks[Head.Successors[0]].Instructions.empty())
    return;
  Block &Body = F.Blocks[Head.Successors[0]];
  auto [Value, Bound, IsStrict] = *Test;
  Register Variable = Body.Instructions.back().Result;
  auto EntersBody = [&](const Block &B) {
    return is_contained(B.Successors, Head.Successors[0]);
  };
  const Instruction *Step = findDoubling(Body, Variable);
  const Instruction *Compared = definitionIn(Head, Value);
  if (!Step || !Compared || Compared->Type.IsFloat ||
      Compared->Type.Bits < Step->Type.Bits ||
      !isMultipleOf(Head, Value, Variable) ||
      Body.Terminator != Block::Exit::Jump || Body.Successors[0] != HeadIndex ||
      count_if(F.Blocks, EntersBody) != 1 || dependsOn(Head, Bound, Variable) ||
      !changesOnly(F, Head, NoIndex) || !changesOnly(F, Body, Variable))
    return;

  // variable <<= bit_width((bound - 1) / value), for `<`. A value below 1, or
  // one that overflows, would never leave the loop.
  ScalarType Type = Compared->Type, OwnType = Step->Type;
  Instruction Assignment = Body.Instructions.back();
  Body.Instructions.clear();
  auto Emit = [&](Instruction I) {
    I.Result = F.NumRegisters++;
    return Body.Instructions.emplace_back(std::move(I)).Result;
  };
  auto Constant = [&](int64_t Number) {
    return Emit({.Op = Opcode::Constant, .Type = Type, .Number = Number});
  };
  auto Compute = [&](Opcode Op, Register A, Register B) {
    return Emit({.Op = Op, .Type = Type, .Operands = {A, B}});
  };
  Register Ratio =
      Compute(Opcode::Divide,
              Compute(Opcode::Subtract, Bound, Constant(IsStrict)), Value);
  Register Zeros = Emit({.Op = Opcode::Math,
                         .Type = Type,
                         .Operands = {Ratio, Ratio},
                         .Math = MathFunction::LeadingZeros});
  Register Trips = Compute(Opcode::Subtract, Constant(Type.Bits), Zeros);
  Register Widened =
      Emit({.Op = Opcode::Cast, .Type = Type, .Operands = {Variable}});
  Assignment.Operands[0] =
      Emit({.Op = Opcode::Cast,
            .Type = OwnType,
            .Operands = {Compute(Opcode::ShiftLeft, Widened, Trips)}});
  Body.Instructions.push_back(std::move(Assignment));
  Body.Successors[0] = Head.Successors[1];
}

void occupancy::replaceDoublingLoops(Function &F) {
  for (uint32_t Index = 0; Index != F.Blocks.size(); ++Index)
    replaceLoop(F, Index);
}
