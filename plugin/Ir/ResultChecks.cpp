//===- ResultChecks.cpp - Functions that check a kernel's output ----------===//

#include "Ir/ResultChecks.h"

using namespace llvm;
using namespace occupancy;

bool occupancy::isResultCheck(const Program &P, const Function &F) {
  bool Fetches = false, Subtracts = false, DropsSign = false, Stops = false;
  for (const Block &B : F.Blocks) {
    if (B.Terminator == Block::Exit::Return && B.Operand != NoIndex)
      return false;
    Stops |= B.Terminator == Block::Exit::Abort;
    for (const Instruction &I : B.Instructions) {
      Fetches |=
          I.Op == Opcode::Call &&
          StringRef(P.Functions[I.Target].Name).starts_with("cudaMemcpy");
      Subtracts |= I.Op == Opcode::Subtract && I.Type.IsFloat;
      DropsSign |= I.Math == MathFunction::Absolute && I.Type.IsFloat;
    }
  }
  return Fetches && Subtracts && DropsSign && Stops;
}
