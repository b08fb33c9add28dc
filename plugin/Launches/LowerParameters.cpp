//===- LowerParameters.cpp - What a function is given ---------------------===//

#include "Launches/FunctionLowering.h"
#include "Launches/Preconditions.h"

using namespace clang;
using namespace occupancy;

static uint32_t alignmentOfPointee(const ParmVarDecl &P) {
  QualType Pointee = P.getType()->getPointeeType();
  return Pointee.isNull() || Pointee->isDependentType() ||
                 Pointee->containsErrors()
             ? 0
             : P.getASTContext().getTypeAlignIfKnown(Pointee) / CHAR_BIT;
}

/// Whether only the code of a class can call \p Method, and so decides what it
/// is given.
static bool isCalledOnlyByClass(const CXXMethodDecl *Method) {
  return Method->getAccess() != AS_public &&
         llvm::all_of(Method->overridden_methods(), isCalledOnlyByClass);
}

void FunctionLowering::lowerPreconditionsAt(SourceLocation Where) {
  llvm::erase_if(Preconditions, [&](const Precondition &Test) {
    bool IsHere = !Test.Most || Test.Where == Where;
    if (IsHere)
      lowerPrecondition(Test);
    return IsHere;
  });
}

void FunctionLowering::lowerPrecondition(const Precondition &Test) {
  // The first registers are the parameters, of which the written ones come
  // last.
  Register Argument = Out.Parameters.size() -
                      cast<FunctionDecl>(Definition).getNumParams() +
                      Test.Parameter->getFunctionScopeIndex();
  if (!Test.Most) {
    Out.Parameters[Argument].Sources |= FromPrivate;
    return;
  }
  Instruction Bound{
      .Op = Opcode::Bound, .Operands = {Argument}, .Number = *Test.Most};
  if (Test.Member) {
    Bound.Type = typeOf(Test.Member->getType());
    Bound.Operands = {fieldAddress(Argument, *Test.Member)};
    Bound.Sources = Builder.suggestedSources(*Test.Member);
  }
  emitEffect(std::move(Bound));
}

void FunctionLowering::lowerParameters() {
  auto Add = [&](ScalarType Type, const NamedDecl *Named = nullptr) {
    Parameter &P = Out.Parameters.emplace_back(Parameter{Type});
    if (Named) {
      P.Sources |= Builder.suggestedSources(*Named);
      P.Name = Builder.name(Named->getName());
      P.Place = Builder.Places.ownPlace(Named->getLocation());
    }
    return Out.NumRegisters++;
  };
  const auto *D = dyn_cast<FunctionDecl>(&Definition);
  if (!D || livesInMemory(D->getReturnType()))
    ResultAddress = Add(AddressType);
  if (!D)
    return;
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  if (Method && Method->isImplicitObjectMemberFunction()) {
    This = Add(AddressType);
    Out.Parameters.back().Name = Builder.name("this");
    if (Method->getParent()->isLambda())
      Method->getParent()->getCaptureFields(Captures, CapturedThis);
  }

  Registers Arrived;
  for (const ParmVarDecl *P : D->parameters()) {
    Arrived.push_back(Add(typeOf(P->getType()), P));
    Out.Parameters.back().Alignment = alignmentOfPointee(*P);
    if (Method && P->getType()->isIntegralOrEnumerationType() &&
        isCalledOnlyByClass(Method))
      Out.Parameters.back().Sources |= FromPrivate;
  }
  Preconditions = findPreconditions(*D);
  lowerPreconditionsAt({});
  for (auto [P, Value] : llvm::zip(D->parameters(), Arrived)) {
    // `int f(c) char c; {}` is passed an int.
    if (!Context.getLangOpts().CPlusPlus && !D->hasWrittenPrototype() &&
        P->getType()->isArithmeticType())
      Value = castTo(typeOf(P->getType()), Value);
    if (livesInMemory(P->getType()))
      PassedObjects[P] = Value;
    else
      emitEffect({.Op = Opcode::Store,
                  .Type = typeOf(P->getType()),
                  .Operands = {localAddress(*P), Value}});
  }
  if (ResultAddress == NoIndex && !D->getReturnType()->isVoidType())
    ResultValue = D->isMain()
                      ? constant(0, Int32Type)
                      : lost(typeOf(D->getReturnType()), "a missing return");
}
