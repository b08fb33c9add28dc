//===- LowerLaunches.cpp - Launches and CUDA runtime calls ----------------===//

#include "Launches/FunctionLowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace occupancy;

/// The argument that an operand of an ApiCall is, or is a field of.
static const Expr *argumentOf(const CallExpr &E, StringRef Spec) {
  unsigned Position = 0;
  if (Spec.consumeInteger(10, Position) || E.getNumArgs() == 0)
    return nullptr;
  return E.getArg(std::min(Position, E.getNumArgs() - 1));
}

uint32_t FunctionLowering::siteOf(const CallExpr &E) {
  auto [Entry, IsNew] = Sites.try_emplace(&E, Builder.Out.Sites.size());
  if (!IsNew)
    return Entry->second;

  std::array<const Expr *, 4> Parts = {};
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&E)) {
    const CallExpr &Config = *Chevrons->getConfig();
    Parts = {E.getCallee(), argumentOf(Config, "0"), argumentOf(Config, "1"),
             argumentOf(Config, "2")};
  } else {
    const ApiCall &Api =
        *findApiCall(E.getDirectCallee() ? *E.getDirectCallee()
                                         : *Builder.Uses.launchApiBehind(E));
    if (!llvm::is_contained(Builder.Out.LaunchApis, Api.Name))
      Builder.Out.LaunchApis.push_back(Api.Name.str());
    for (auto [Part, Spec] : llvm::zip(Parts, Api.Operands))
      Part = Spec.size() == 1 ? argumentOf(E, Spec) : nullptr;
  }
  auto SpanOf = [&](const Stmt *S) {
    return S && !isa<CXXDefaultArgExpr>(S)
               ? Builder.Places.span(S->getSourceRange(), E.getBeginLoc())
               : Span();
  };
  const Stmt &Statement = statementOf(E);
  bool InCompound =
      isa_and_nonnull<CompoundStmt>(Parents->getParent(&Statement));

  LaunchSite Site{.Owner = Index};
  Site.Place = Builder.Places.placeWithComments(E, Statement, Definition);
  Site.Text = {SpanOf(&E),       SpanOf(InCompound ? &Statement : nullptr),
               SpanOf(Parts[0]), SpanOf(Parts[1]),
               SpanOf(Parts[2]), SpanOf(Parts[3])};
  const Decl *Named =
      Parts[0] ? Parts[0]->IgnoreParenCasts()->getReferencedDeclOfCallee()
               : nullptr;
  if (Named && isKernel(*Named))
    Site.NamedKernel = Builder.kernel(*cast<FunctionDecl>(Named));
  Builder.Out.Sites.push_back(Site);
  return Entry->second;
}

void FunctionLowering::appendApiOperand(const CallExpr &E, StringRef Spec,
                                        Registers &Operands) {
  if (Spec == "v")
    return Operands.push_back(constant(Builder.RuntimeVersion, Int32Type));
  const Expr *Argument = argumentOf(E, Spec);
  if (!Argument) {
    Operands.push_back(Spec.empty() || Spec.starts_with("=")
                           ? constant(Spec == "=1", UInt32Type)
                           : lost(SizeType, "this argument of the call"));
    return;
  }
  Register Value = value(Argument);
  QualType Type = Argument->getType();
  bool IsAddress = livesInMemory(Type);
  for (StringRef Name : llvm::drop_begin(llvm::split(Spec, '.'))) {
    const auto *Record =
        (IsAddress ? Type : Type->getPointeeType())->getAsRecordDecl();
    const auto *Field =
        Record->lookup(&Context.Idents.get(Name)).find_first<ValueDecl>();
    Value = offset(Value, Context.getFieldOffset(Field) / 8);
    Type = Field->getType();
    IsAddress = true;
  }
  if (!livesInMemory(Type))
    Operands.push_back(IsAddress ? loadAt(Value, typeOf(Type)) : Value);
  else
    for (int Axis : {0, 1, 2})
      Operands.push_back(loadAt(offset(Value, 4 * Axis), UInt32Type));
}

/// A kernel can write managed and mapped memory that the host reads later, and
/// a flag or a number can tell it that an earlier launch has failed.
void FunctionLowering::shareKernelArguments(ArrayRef<const Expr *> Arguments) {
  for (const Expr *Argument : Arguments) {
    QualType Type = Argument->getType();
    QualType Pointee =
        Type->isPointerType() ? Type->getPointeeType() : QualType();
    bool IsVariable =
        (Type->isIntegralOrEnumerationType() || Type->isRealFloatingType()) &&
        !Argument->isEvaluatable(Context);
    if (!Type->isRecordType() && !IsVariable &&
        (Pointee.isNull() || Pointee->isFunctionType()))
      continue;
    // The kernel gets a copy of a struct, and of what `void **args` points to.
    int64_t Hops = Argument->isGLValue() || Type->isRecordType();
    if (!Pointee.isNull())
      Hops += Pointee->isVoidPointerType() ? 2 : Pointee.isConstQualified();
    emitEffect(
        {.Op = Opcode::Share, .Operands = {value(Argument)}, .Number = Hops});
  }
}

Register FunctionLowering::lowerChevrons(const CUDAKernelCallExpr &E) {
  Registers Operands = {value(E.getCallee())};
  if (const FunctionDecl *Kernel = E.getDirectCallee())
    Operands = {
        emit({.Op = Opcode::KernelAddress, .Target = Builder.kernel(*Kernel)})};
  for (StringRef Spec : {"0", "1", "2", "", "", ""})
    appendApiOperand(*E.getConfig(), Spec, Operands);
  shareKernelArguments({E.getArgs(), E.getNumArgs()});
  if (const FunctionDecl *Kernel = E.getDirectCallee())
    for (const Precondition &Test : findKernelBounds(*Kernel))
      if (unsigned At = Test.Parameter->getFunctionScopeIndex();
          At < E.getNumArgs() && E.getArg(At)->getType()->isIntegerType())
        emitEffect({.Op = Opcode::Bound,
                    .Operands = {value(E.getArg(At))},
                    .Number = *Test.Most});
  return emit({.Op = Opcode::Launch,
               .Type = UInt32Type,
               .Operands = Operands,
               .Target = siteOf(E)});
}

Register FunctionLowering::lowerApiCall(const CallExpr &E, const ApiCall &Api) {
  Instruction Call{.Type = typeOf(E.getType())};
  for (StringRef Spec : Api.Operands)
    if (Api.launches() || !Spec.empty())
      for (StringRef Axis : llvm::split(Spec.empty() ? "=0" : Spec, ','))
        appendApiOperand(E, Axis, Call.Operands);
  if (Api.launches() && Api.Operands[0].size() == 1)
    shareKernelArguments(ArrayRef(E.getArgs(), E.getNumArgs()).drop_front(1));
  Call.Op = Api.launches() ? Opcode::Launch : Opcode::RuntimeCall;
  Call.Target = Api.launches() ? siteOf(E) : NoIndex;
  Call.Callee = Api.Function;
  Call.Place = Builder.Places.place(E.getBeginLoc());
  // A wrapper with no status to return throws it.
  if (Api.launches() && E.getType()->isVoidType()) {
    Call.Type = UInt32Type;
    Register Status = emit(std::move(Call));
    throwIf(castTo(BoolType, Status));
    return Status;
  }
  if (Api.LaunchesIfZero.empty())
    return emit(std::move(Call));

  Registers Kind;
  appendApiOperand(E, Api.LaunchesIfZero, Kind);
  ScalarType Status = Call.Type;
  emitIf(arithmetic(Opcode::Equal, BoolType, castTo(BoolType, Kind[0]),
                    constant(0, BoolType)),
         [&] { emitEffect(std::move(Call)); });
  return unknown(Status, FromStatus);
}

Register FunctionLowering::lowerApiPointerCall(const CallExpr &E,
                                               const FunctionDecl &Api) {
  Register Target = value(E.getCallee()), Status = Out.NumRegisters++;
  Register Address =
      emit({.Op = Opcode::FunctionAddress, .Target = Builder.function(Api)});
  uint32_t Other = branch(arithmetic(Opcode::Equal, BoolType, Target, Address));
  uint32_t After = newBlock();
  emitCopy(Status, lowerApiCall(E, *findApiCall(Api)));
  finish(Block::Exit::Jump, NoIndex, After);
  Current = Other;
  emitCopy(Status, emitCall(E, nullptr, Target, NoIndex, false,
                            {E.getArgs(), E.getNumArgs()}));
  finish(Block::Exit::Jump, NoIndex, After);
  Current = After;
  return Status;
}
