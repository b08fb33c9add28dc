//===- LowerCalls.cpp - Calls and constructors ----------------------------===//

#include "Launches/FunctionLowering.h"
#include "Launches/PyTorch.h"
#include "Library/CallNames.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace occupancy;

constexpr llvm::StringLiteral UnseenObjects =
    "an array of objects, or a virtual base";

static bool pointsToConst(const Expr &Argument) {
  QualType Type = Argument.getType();
  if (!Argument.isGLValue())
    Type = Type->isPointerType() ? Type->getPointeeType() : QualType();
  const auto *Record = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return !Type.isNull() && Type.isConstQualified() &&
         !(Record && Record->hasDefinition() && Record->hasMutableFields());
}

/// Whether \p Call is of a method whose class alone decides which objects
/// exist.
static bool asksClosedClass(const Expr &Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  const CXXRecordDecl *Class = Member ? Member->getRecordDecl() : nullptr;
  return Class && Class->hasUserDeclaredConstructor() &&
         llvm::none_of(Class->decls(), [](const Decl *D) {
           const auto *Made =
               dyn_cast_or_null<CXXConstructorDecl>(D->getAsFunction());
           return Made && D->getAccess() != AS_private && !Made->isDeleted() &&
                  !Made->isCopyOrMoveConstructor();
         });
}

/// printf() only reads a `char *`, unless its format has "%hhn".
static bool onlyPrintsTexts(const FunctionDecl &Callee,
                            ArrayRef<const Expr *> Arguments) {
  const auto *Format = Callee.getAttr<FormatAttr>();
  return Format && Format->getType()->getName().contains("printf") &&
         llvm::none_of(Arguments, [](const Expr *Argument) {
           const auto *Text =
               dyn_cast<clang::StringLiteral>(Argument->IgnoreParenImpCasts());
           return Text && Text->getBytes().contains("hhn");
         });
}

/// The variable on the device that `cudaMemcpyToSymbol(taps, ...)` names.
static const VarDecl *deviceSymbolIn(ArrayRef<const Expr *> Arguments) {
  for (const Expr *Argument : Arguments)
    if (const auto *Named = dyn_cast<DeclRefExpr>(Argument->IgnoreParenCasts());
        Named && (Named->getDecl()->hasAttr<CUDAConstantAttr>() ||
                  Named->getDecl()->hasAttr<CUDADeviceAttr>()))
      return dyn_cast<VarDecl>(Named->getDecl());
  return nullptr;
}

/// Calls \p Callee, or else the function that \p Target points to.
Register FunctionLowering::emitCall(const Expr &E, const FunctionDecl *Callee,
                                    Register Target, Register Object,
                                    bool ObjectIsConst,
                                    ArrayRef<const Expr *> Arguments) {
  Instruction Call{.Op = Callee ? Opcode::Call : Opcode::CallIndirect,
                   .Type = E.isGLValue() ? AddressType : typeOf(E.getType())};
  auto Pass = [&](Register Argument, bool IsConst) {
    if (IsConst && Call.Operands.size() < 64)
      Call.ConstOperands |= uint64_t(1) << Call.Operands.size();
    Call.Operands.push_back(Argument);
  };
  Register Returned = NoIndex;
  if (!Callee)
    Pass(Target, true);
  if (E.isPRValue() && livesInMemory(E.getType()) && isa<CallExpr>(E))
    Pass(Returned = temporary(), false);
  if (Object != NoIndex)
    Pass(Object, ObjectIsConst);
  bool Prints = Callee && onlyPrintsTexts(*Callee, Arguments);
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    Pass(value(Argument),
         pointsToConst(*Argument) ||
             (Prints && Index >= Callee->getNumParams() &&
              Argument->getType()->isPointerType() &&
              Argument->getType()->getPointeeType()->isCharType()));

  if (Callee)
    Call.Target = Builder.function(*Callee);
  if (Callee && copiesSymbol(Builder.Out.Functions[Call.Target].Name))
    if (const VarDecl *Symbol = deviceSymbolIn(Arguments.take_front(2)))
      Call.Bytes = sizeOf(Symbol->getType());
  // The callee may be in another file, and launch there.
  bool MayLaunch = !Callee || Builder.Uses.matters(definitionOf(*Callee)) ||
                   !Builder.Out.Functions[Call.Target].Symbol.empty();
  Call.Place = MayLaunch ? Builder.Places.placeWithComments(E, statementOf(E),
                                                            Definition)
                         : Builder.Places.ownPlace(E.getBeginLoc());
  bool MayAskInput = Call.ConstOperands && Returned == NoIndex &&
                     !E.getType()->isVoidType() && isa<CallExpr>(E) &&
                     !E.getType()->isRecordType();
  // `x.size(0)` can be anything, but `modeFromName(text)` need not.
  if (MayAskInput && ((Callee && Object == NoIndex) || asksClosedClass(E)))
    Call.Sources = FromLoss;
  Register Result = emit(std::move(Call));
  if (MayAskInput)
    nameAfter(E);
  return Returned == NoIndex ? Result : Returned;
}

Register FunctionLowering::forwardParameters(const FunctionDecl &Callee) {
  Instruction Call{.Op = Opcode::Call,
                   .Type = typeOf(Callee.getReturnType()),
                   .Result = ResultValue,
                   .Target = Builder.function(Callee)};
  for (Register Argument = 0; Argument != Out.Parameters.size(); ++Argument)
    if (Argument != This)
      Call.Operands.push_back(Argument);
  Register Object = temporary();
  if (!Callee.isStatic())
    Call.Operands.insert(Call.Operands.begin() + (ResultAddress != NoIndex),
                         Object);
  emitEffect(std::move(Call));
  return Object;
}

/// The outcome of `typeid(Real) == typeid(float)`.
static std::optional<bool> compareTypeIds(const CallExpr &E) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Test || !llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                                   Test->getOperator()))
    return std::nullopt;
  SmallVector<QualType, 2> Types;
  for (const Expr *Side : Test->arguments()) {
    const auto *Id = dyn_cast<CXXTypeidExpr>(Side->IgnoreParenImpCasts());
    if (!Id || Id->isPotentiallyEvaluated())
      return std::nullopt;
    Types.push_back(
        Id->isTypeOperand()
            ? Id->getTypeOperand(Test->getDirectCallee()->getASTContext())
            : Id->getExprOperand()->getType());
  }
  return ASTContext::hasSameUnqualifiedType(Types[0], Types[1]) ==
         (Test->getOperator() == OO_EqualEqual);
}

std::optional<Register>
FunctionLowering::lowerKnownCall(const CallExpr &E,
                                 const FunctionDecl &Callee) {
  if (const ApiCall *Api = findApiCall(Callee))
    return lowerApiCall(E, *Api);
  if (std::optional<unsigned> Property = Builder.declaredProperty(Callee);
      Property && E.isPRValue())
    return deviceProperty(*Property, typeOf(E.getType()), E.getBeginLoc());
  // As with a status, shapes are taken to agree only where a difference would
  // just stop the work.
  if (comparesShapes(Callee))
    return arithmetic(Opcode::Equal, BoolType, unknown(BoolType, FromStatus),
                      constant(0, BoolType));
  if (std::optional<bool> Outcome = compareTypeIds(E))
    return constant(*Outcome, BoolType);
  if (Callee.isConstexpr() || Callee.getBuiltinID())
    if (std::optional<Register> Folded = tryConstant(E))
      return Folded;

  switch (Callee.getBuiltinID()) {
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_launder:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BImove:
    return value(E.getArg(0));
  case Builtin::BImemset:
  case Builtin::BImemcpy: {
    Expr::EvalResult Bytes, Fill;
    bool IsCopy = Callee.getBuiltinID() == Builtin::BImemcpy;
    if (!E.getArg(2)->EvaluateAsInt(Bytes, Context) ||
        (!IsCopy && !(E.getArg(1)->EvaluateAsInt(Fill, Context) &&
                      Fill.Val.getInt() == 0)))
      return std::nullopt;
    Instruction Write{.Op = IsCopy ? Opcode::CopyBytes : Opcode::ZeroBytes,
                      .Operands = {value(E.getArg(0))},
                      .Bytes = int64_t(Bytes.Val.getInt().getZExtValue()),
                      .Place = Builder.Places.ownPlace(E.getBeginLoc())};
    if (IsCopy)
      Write.Operands.push_back(value(E.getArg(1)));
    emitEffect(std::move(Write));
    return value(E.getArg(0));
  }
  }
  return std::nullopt;
}

Register FunctionLowering::lowerCall(const CallExpr &E) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E))
    return lowerChevrons(*Launch);
  const FunctionDecl *Callee = E.getDirectCallee();
  // The configuration of a <<<>>> launch, which lowerChevrons() reads.
  if (Callee && Context.getcudaConfigureCallDecl() &&
      Callee->getCanonicalDecl() ==
          Context.getcudaConfigureCallDecl()->getCanonicalDecl())
    return constant(0, Int32Type);
  if (std::optional<Register> Known =
          Callee ? lowerKnownCall(E, *Callee) : std::nullopt)
    return *Known;

  if (const FunctionDecl *Api =
          Callee ? nullptr : Builder.Uses.launchApiBehind(E))
    return lowerApiPointerCall(E, *Api);

  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&E))
    Object = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Object = Arguments.consume_front();
  if (Method && Method->isStatic())
    Object = nullptr;

  if (isa_and_nonnull<CXXDestructorDecl>(Method) && Method->isTrivial())
    return constant(0, Int32Type);
  if (Method && Object && Method->isTrivial() && Arguments.size() == 1) {
    if (!Method->getParent()->isEmpty())
      emitEffect({.Op = Opcode::CopyBytes,
                  .Operands = {value(Object), value(Arguments[0])},
                  .Bytes = sizeOf(Arguments[0]->getType()),
                  .Place = Builder.Places.ownPlace(E.getBeginLoc())});
    return value(Object);
  }

  if (std::optional<Register> Modelled =
          Callee ? lowerLibraryCall(E, *Callee,
                                    Object ? value(Object) : NoIndex, Arguments)
                 : std::nullopt)
    return *Modelled;

  Register Target = Callee ? NoIndex : value(E.getCallee());
  const auto *Member = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
  if (Method && Object && Method->isVirtual() &&
      !(Member && Member->hasQualifier())) {
    Callee = Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
    // An override in another class may need an adjusted `this`.
    if (Callee != Method) {
      Callee = nullptr;
      Target = virtualCallee(*Method, value(Object));
    }
  }
  return emitCall(E, Callee, Target, Object ? value(Object) : NoIndex,
                  Object && pointsToConst(*Object), Arguments);
}

/// The elements of an array are not followed, nor is a virtual base, which only
/// one of its heirs makes. But their constructor may set a global, opt in or
/// launch. So it is handed to an unknown function.
void FunctionLowering::constructUnseen(const CXXConstructorDecl &Constructor) {
  if (Context.getSourceManager().isInSystemHeader(Constructor.getLocation()) &&
      !Builder.Uses.matters(definitionOf(Constructor)))
    return;
  Register Address = emit(
      {.Op = Opcode::FunctionAddress, .Target = Builder.function(Constructor)});
  emitEffect({.Op = Opcode::CallIndirect,
              .Operands = {lost(AddressType, UnseenObjects), Address}});
}

Register FunctionLowering::lowerConstruction(const CXXConstructExpr &E) {
  const CXXConstructorDecl *Constructor = E.getConstructor();
  if (Constructor->isCopyOrMoveConstructor() && returnsInPlace(statementOf(E)))
    return ResultAddress;
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  Register Object = temporary();
  int64_t Size = sizeOf(E.getType());
  if (E.requiresZeroInitialization())
    emitEffect({.Op = Opcode::ZeroBytes, .Operands = {Object}, .Bytes = Size});

  if (Constructor->isTrivial()) {
    if (!Arguments.empty() && !Constructor->getParent()->isEmpty())
      emitEffect({.Op = Opcode::CopyBytes,
                  .Operands = {Object, value(Arguments[0])},
                  .Bytes = Size});
  } else if (E.getType()->isArrayType() ||
             (E.getConstructionKind() == CXXConstructionKind::VirtualBase &&
              Constructor->isUserProvided())) {
    for (const Expr *Argument : Arguments)
      emitEffect({.Op = Opcode::Escape, .Operands = {value(Argument)}});
    constructUnseen(*Constructor);
    clobber(Object, UnseenObjects);
  } else if (Arguments.size() == 3 &&
             Constructor->getParent()->getName() == "dim3") {
    // By far the commonest call on the way to a launch.
    for (auto [Axis, Argument] : llvm::enumerate(Arguments))
      initialize(offset(Object, 4 * Axis), Argument->getType(), *Argument);
  } else if (!lowerLibraryCall(E, *Constructor, Object, Arguments)) {
    emitCall(E, Constructor, NoIndex, Object, false, Arguments);
  }
  return Object;
}
