//===- LowerExpressions.cpp - Constants, casts and operators --------------===//

#include "Launches/FunctionLowering.h"
#include "Values/Floats.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace occupancy;

bool FunctionLowering::isComputed(QualType Type) const {
  return Type->isPointerType() || Type->isNullPtrType() ||
         typeOf(Type).IsFloat ||
         (Type->isIntegralOrEnumerationType() && !Type->isBitIntType() &&
          Context.getTypeSize(Type) <= 64);
}

Register FunctionLowering::value(const Expr *E) {
  E = E->IgnoreParens();
  if (auto Found = Values.find(E); Found != Values.end())
    return Found->second.first;
  // The CFG leaves out wrappers and default arguments. They are lowered where
  // they are used, which may be more than one place.
  if (!ValuesOfDefault)
    return lowerExpression(*E);
  if (!ValuesOfDefault->contains(E)) {
    Register Result = lowerExpression(*E);
    (*ValuesOfDefault)[E] = Result;
  }
  return ValuesOfDefault->at(E);
}

Register FunctionLowering::notUnderstood(const Expr &E) {
  for (const Stmt *Child : E.children())
    if (auto Found = Values.find(isa_and_present<Expr>(Child)
                                     ? cast<Expr>(Child)->IgnoreParens()
                                     : nullptr);
        Found != Values.end()) {
      emitEffect({.Op = Opcode::Escape, .Operands = {Found->second.first}});
      if (Found->first->isGLValue() || Found->first->getType()->isPointerType())
        clobber(Found->second.first, "this kind of expression");
    }
  return lost(E.isGLValue() ? AddressType : typeOf(E.getType()),
              "this kind of expression");
}

std::optional<Register> FunctionLowering::tryConstant(const Expr &E) {
  Expr::EvalResult Result;
  if (!E.isPRValue() || E.containsErrors() || E.isValueDependent())
    return std::nullopt;
  if (llvm::APFloat Number(0.0); typeOf(E.getType()).IsFloat &&
                                 E.EvaluateAsFloat(Number, Context) &&
                                 !Number.isNaN())
    return constant(encodeFloat(Number.convertToDouble(), typeOf(E.getType())),
                    typeOf(E.getType()));
  if (!E.getType()->isIntegralOrEnumerationType() || !isComputed(E.getType()) ||
      !E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  if (dependsOnFunctionName(E))
    return lost(typeOf(E.getType()), "__PRETTY_FUNCTION__");
  Register Value = constant(Result.Val.getInt().extOrTrunc(64).getZExtValue(),
                            typeOf(E.getType()));
  if (const auto *Named = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts()))
    Out.Blocks[Current].Instructions.back().Place =
        Builder.Places.ownPlace(Named->getDecl()->getLocation());
  return Value;
}

Register FunctionLowering::convert(Register Value, QualType From, QualType To) {
  if (!isComputed(From) || !isComputed(To))
    return lost(typeOf(To), "a number of this type");
  if (typeOf(From) == typeOf(To))
    return Value;
  // As a number, an address can go anywhere.
  if (From->isPointerType() && !To->isBooleanType())
    emitEffect({.Op = Opcode::Escape, .Operands = {Value}});
  return castTo(typeOf(To), Value);
}

static bool isNeverNull(const Expr &Pointer) {
  const auto *Unary = dyn_cast<UnaryOperator>(&Pointer);
  return isa<CXXThisExpr>(Pointer) ||
         (Unary && Unary->getOpcode() == UO_AddrOf);
}

Register FunctionLowering::lowerClassCast(const CastExpr &E) {
  const Expr *From = E.getSubExpr();
  bool IsDowncast = E.getCastKind() == CK_BaseToDerived;
  QualType Type = IsDowncast ? E.getType() : From->getType();
  const auto *Derived = (Type->isPointerType() ? Type->getPointeeType() : Type)
                            ->getAsCXXRecordDecl();
  int64_t Bytes = 0;
  for (const CXXBaseSpecifier *Step : E.path()) {
    if (Step->isVirtual() || Derived->isInvalidDecl())
      return notUnderstood(E);
    const auto *Base = Step->getType()->getAsCXXRecordDecl();
    Bytes += Context.getASTRecordLayout(std::exchange(Derived, Base))
                 .getBaseClassOffset(Base)
                 .getQuantity();
  }
  if (uint32_t Decided =
          IsDowncast ? 0 : Builder.Private.bytesDecidedByDerived(*Derived))
    return emit({.Op = Opcode::Offset,
                 .Operands = {value(From)},
                 .Number = Bytes,
                 .Length = Decided,
                 .Sources = FromPrivate});
  Register Cast = offset(value(From), IsDowncast ? -Bytes : Bytes);
  if (!Bytes || !Type->isPointerType() ||
      E.getCastKind() == CK_UncheckedDerivedToBase ||
      isNeverNull(*From->IgnoreParenImpCasts()))
    return Cast;
  // A null pointer stays null.
  Out.Blocks[Current].Place = Builder.Places.place(E.getBeginLoc());
  emitIf(arithmetic(Opcode::Equal, BoolType, value(From),
                    constant(0, AddressType)),
         [&] { emitCopy(Cast, constant(0, AddressType)); });
  return Cast;
}

/// Whether \p E turns a handle into the object behind it: `(Plan *)handle`. The
/// caller that passes it does not know the type, so cannot set the members.
static bool opensHandle(const CastExpr &E) {
  QualType From = E.getSubExpr()->getType()->getPointeeType();
  QualType To = E.getType()->getPointeeType();
  // No caller has had what malloc() returns.
  if (const auto *Call = dyn_cast<CallExpr>(E.getSubExpr());
      Call && Call->getBuiltinCallee())
    return false;
  return !From.isNull() && From->isIncompleteType() && !To.isNull() &&
         To->isRecordType() && !To->isIncompleteType() &&
         !To->getAsRecordDecl()->isInvalidDecl();
}

Register FunctionLowering::lowerCast(const CastExpr &E) {
  const Expr *From = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (From->getType().isConstQualified())
      if (std::optional<Register> Folded = tryConstant(E))
        return *Folded;
    if (livesInMemory(E.getType())) {
      // C copies a struct without a constructor.
      Register Copy = temporary();
      copyBytes(Copy, value(From), sizeOf(E.getType()));
      return Copy;
    }
    return load(*From);
  case CK_BitCast:
    if (!opensHandle(E))
      return value(From);
    return emit({.Op = Opcode::Offset,
                 .Operands = {value(From)},
                 .Length = uint32_t(sizeOf(E.getType()->getPointeeType())),
                 .Sources = FromPrivate});
  case CK_NoOp:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_ToVoid:
    return value(From);
  case CK_NullToPointer:
    return constant(0, AddressType);
  // A pointer to a method is held as the method's address. One that needs an
  // adjusted object, or a virtual table, is lost.
  case CK_NullToMemberPointer:
    return E.getType()->isMemberFunctionPointerType() ? constant(0, AddressType)
                                                      : notUnderstood(E);
  case CK_MemberPointerToBoolean:
    return From->getType()->isMemberFunctionPointerType()
               ? castTo(BoolType, value(From))
               : notUnderstood(E);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return lowerClassCast(E);
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
    if (std::optional<Register> Folded = tryConstant(E))
      return *Folded;
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_IntegralToPointer:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
  case CK_FloatingCast:
    return convert(value(From), From->getType(), E.getType());
  case CK_Dynamic:
    emitEffect({.Op = Opcode::Escape, .Operands = {value(From)}});
    // A cast to a reference throws where one to a pointer gives null.
    if (E.isGLValue()) {
      uint32_t Matches = branch(lost(BoolType, "dynamic_cast"));
      finish(Block::Exit::Throw);
      Current = Matches;
    }
    return lost(AddressType, "dynamic_cast");
  default:
    return notUnderstood(E);
  }
}

Register FunctionLowering::lowerOperator(BinaryOperatorKind Kind, Register A,
                                         QualType AType, Register B,
                                         QualType BType, QualType ResultType) {
  ScalarType Type = typeOf(ResultType);
  if (!isComputed(AType) || !isComputed(BType) || !isComputed(ResultType))
    return lost(Type, "a number of this type");
  auto Emit = [&](Opcode Op, Register X, Register Y) {
    return emit({.Op = Op, .Type = Type, .Operands = {X, Y}});
  };
  auto Test = [&](Opcode Op, Register X, Register Y) {
    return arithmetic(Op, BoolType, X, Y);
  };
  auto Not = [&](Register X) {
    return Test(Opcode::Equal, X, constant(0, BoolType));
  };
  // In C a comparison is an int.
  auto Truth = [&](Register X) {
    return Type == BoolType ? X : castTo(Type, X);
  };
  // A NaN is neither less nor more than anything.
  auto AtMost = [&](Register X, Register Y) {
    return typeOf(AType).IsFloat ? Test(Opcode::Or, Test(Opcode::Less, X, Y),
                                        Test(Opcode::Equal, X, Y))
                                 : Not(Test(Opcode::Less, Y, X));
  };

  auto StrideOf = [&](QualType Pointer) -> int64_t {
    QualType Pointee = Pointer->getPointeeType();
    return sizeOf(Pointee) ? Context.getTypeSizeInChars(Pointee).getQuantity()
                           : 1;
  };
  auto HasVariableRows = [](QualType Pointer) {
    return Pointer->getPointeeType()->isVariableArrayType();
  };
  if (ResultType->isPointerType()) {
    if (BType->isPointerType())
      std::swap(A, B);
    int64_t Stride = StrideOf(ResultType);
    if (HasVariableRows(ResultType))
      B = lost(Int64Type, "the length of a variable array");
    return emit({.Op = Opcode::Element,
                 .Operands = {A, B},
                 .Bytes = Kind == BO_Sub ? -Stride : Stride});
  }
  switch (Kind) {
  case BO_Add:
    return Emit(Opcode::Add, A, B);
  case BO_Sub:
    if (!AType->isPointerType())
      return Emit(Opcode::Subtract, A, B);
    if (HasVariableRows(AType))
      return lost(Type, "the length of a variable array");
    return Emit(Opcode::Divide, Emit(Opcode::Subtract, A, B),
                constant(StrideOf(AType), Type));
  case BO_Mul:
    return Emit(Opcode::Multiply, A, B);
  case BO_Div:
    return Emit(Opcode::Divide, A, B);
  case BO_Rem:
    return Emit(Opcode::Remainder, A, B);
  case BO_Shl:
    return Emit(Opcode::ShiftLeft, A, B);
  case BO_Shr:
    return Emit(Opcode::ShiftRight, A, B);
  case BO_And:
    return Emit(Opcode::And, A, B);
  case BO_Or:
    return Emit(Opcode::Or, A, B);
  case BO_Xor:
    return Emit(Opcode::Xor, A, B);
  case BO_EQ:
    return Truth(Test(Opcode::Equal, A, B));
  case BO_NE:
    return Truth(Not(Test(Opcode::Equal, A, B)));
  case BO_LT:
    return Truth(Test(Opcode::Less, A, B));
  case BO_GT:
    return Truth(Test(Opcode::Less, B, A));
  case BO_LE:
    return Truth(AtMost(A, B));
  case BO_GE:
    return Truth(AtMost(B, A));
  default:
    return lost(Type, "this operator");
  }
}

Register FunctionLowering::lowerBinary(const BinaryOperator &E) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  // In a default argument, nothing else has run the left side.
  if (E.isCommaOp() && ValuesOfDefault)
    value(Left);
  // In `(object.*method)()`, the call takes the object.
  if (E.isCommaOp() ||
      (E.isPtrMemOp() && Right->getType()->isMemberFunctionPointerType()))
    return value(Right);
  if (E.getOpcode() == BO_Assign && livesInMemory(E.getType())) {
    copyBytes(value(Left), value(Right), sizeOf(E.getType()));
    // In C the result is a copy, as the right side is.
    return value(E.isGLValue() ? Left : Right);
  }
  if (E.isPtrMemOp() || E.isLogicalOp() || livesInMemory(E.getType()))
    return notUnderstood(E);
  if (!E.isAssignmentOp())
    return lowerOperator(E.getOpcode(), value(Left), Left->getType(),
                         value(Right), Right->getType(), E.getType());

  Register Value = value(Right);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    QualType Wide = Compound->getComputationResultType();
    Value = lowerOperator(E.getOpForCompoundAssignment(E.getOpcode()),
                          convert(load(*Left), Left->getType(), Wide), Wide,
                          Value, Right->getType(), Wide);
    Value = convert(Value, Wide, Left->getType());
  }
  assign(*Left, Value);
  return E.isGLValue() ? value(Left) : load(*Left);
}

Register FunctionLowering::lowerUnary(const UnaryOperator &E) {
  const Expr *Operand = E.getSubExpr();
  QualType Type = Operand->getType();
  auto WithConstant = [&](BinaryOperatorKind Kind, int64_t Left) {
    return lowerOperator(Kind, constant(Left, typeOf(Type)), Type,
                         value(Operand), Type, E.getType());
  };
  if (E.isIncrementDecrementOp()) {
    // A narrow integer is stepped as an int, and wraps when it is stored.
    QualType Wide =
        Context.isPromotableIntegerType(Type) ? Context.IntTy : Type;
    QualType Step = Type->isPointerType() ? Context.IntTy : Wide;
    Register Old = load(*Operand);
    Register New = lowerOperator(
        E.isIncrementOp() ? BO_Add : BO_Sub, convert(Old, Type, Wide), Wide,
        convert(constant(1, Int32Type), Context.IntTy, Step), Step, Wide);
    assign(*Operand, convert(New, Wide, Type));
    return E.isPostfix()   ? Old
           : E.isGLValue() ? value(Operand)
                           : load(*Operand);
  }
  switch (E.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return value(Operand);
  case UO_Minus:
    return WithConstant(BO_Sub, 0);
  case UO_Not:
    return WithConstant(BO_Xor, -1);
  case UO_LNot:
    return WithConstant(BO_EQ, 0);
  default:
    return notUnderstood(E);
  }
}

/// The expression that \p E merely wraps, if it does.
static const Expr *unwrapped(const Expr &E) {
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return Full->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E))
    return Bound->getSubExpr();
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&E))
    return Argument->getReplacement();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E))
    return Opaque->getSourceExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&E))
    return livesInMemory(E.getType()) ? Literal->getInitializer() : nullptr;
  if (const auto *Statements = dyn_cast<StmtExpr>(&E))
    return dyn_cast_or_null<Expr>(Statements->getSubStmt()->body_back());
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return List->getNumInits() == 1 &&
                   (List->isTransparent() || !livesInMemory(E.getType()))
               ? List->getInit(0)
               : nullptr;
  return nullptr;
}

Register FunctionLowering::lowerExpression(const Expr &E) {
  if (E.containsErrors() || E.isTypeDependent())
    return lost(AddressType, "code with errors");
  if (Unevaluated.contains(&E))
    return lost(AddressType, "the operand of noexcept");
  if (auto Found = Confluences.find(&E); Found != Confluences.end())
    return Found->second;
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return lowerCast(*Cast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E);
      Binary && !Binary->isLogicalOp())
    return lowerBinary(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return lowerUnary(*Unary);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return lowerCall(*Call);
  if (std::optional<Register> Folded =
          isa<StmtExpr>(E) ? std::nullopt : tryConstant(E))
    return *Folded;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return lowerDefault(*Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return lowerDefault(*Default->getExpr());
  if (std::optional<Register> Chosen = lowerChoiceInDefault(E))
    return *Chosen;
  if (const Expr *Inner = unwrapped(E))
    return value(Inner);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
    return lowerReference(*Reference->getDecl(), E);
  if (std::optional<Register> Property = lowerDeviceProperty(E))
    return *Property;
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return lowerMember(*Member);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
    return lowerConstruction(*Construct);
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&E))
    return forwardParameters(*Inherited->getConstructor());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return lowerLambda(*Lambda);
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return lowerNew(*New);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return lowerAggregate(E, List->inits());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(&E))
    return lowerAggregate(E, List->getInitExprs());
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E))
    return lowerAggregate(E, {});

  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E);
      Subscript && Subscript->getBase()->getType()->isPointerType()) {
    const Expr *Base = Subscript->getBase(), *At = Subscript->getIdx();
    Register Element = lowerOperator(BO_Add, value(Base), Base->getType(),
                                     value(At), At->getType(), Base->getType());
    // `&sizes[n]` may be the end, while `&tiles[n]` picks a row of a table.
    const auto *User =
        dyn_cast_or_null<UnaryOperator>(Parents->getParentIgnoreParens(&E));
    bool MayBeEnd =
        User && User->getOpcode() == UO_AddrOf && E.getType()->isScalarType();
    if (const auto *Array = Context.getAsConstantArrayType(
            Base->IgnoreParenImpCasts()->getType());
        Array && isComputed(At->getType()) && !MayBeEnd)
      Out.Blocks[Current].Instructions.back().Length =
          std::min<uint64_t>(Array->getZExtSize(), UINT32_MAX);
    return Element;
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E)) {
    const Expr *Inner = Temporary->getSubExpr();
    Register Address =
        livesInMemory(Inner->getType())
            ? value(Inner)
            : temporaryHolding(value(Inner), typeOf(E.getType()));
    if (Temporary->getExtendingDecl())
      StatementTemporaries.clear();
    return Address;
  }
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(&E)) {
    Register Array = temporary();
    emitEffect({.Op = Opcode::CopyBytes,
                .Operands = {Array, value(Copy->getCommonExpr())},
                .Bytes = sizeOf(E.getType())});
    if (!E.getType().isTriviallyCopyableType(Context))
      clobber(Array, "an array of objects");
    return Array;
  }
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(&E)) {
    // Both libstdc++ and libc++ keep a pointer and a length.
    const Expr *Array = List->getSubExpr();
    Register Object = temporaryHolding(value(Array), AddressType);
    uint64_t Length =
        Context.getAsConstantArrayType(Array->getType())->getZExtSize();
    emitEffect({.Op = Opcode::Store,
                .Type = SizeType,
                .Operands = {offset(Object, 8), constant(Length, SizeType)}});
    return Object;
  }
  if (isa<CXXThisExpr>(E) && This != NoIndex) {
    if (!CapturedThis)
      return This;
    Register Field = fieldAddress(This, *CapturedThis);
    return CapturedThis->getType()->isPointerType() ? loadAt(Field, AddressType)
                                                    : Field;
  }
  if (isa<CXXNullPtrLiteralExpr, CXXThrowExpr, CXXDeleteExpr>(E))
    return constant(0, typeOf(E.getType()));
  if (const auto *Text = dyn_cast<StringLiteral>(&E);
      Text && Text->isOrdinary())
    return textAddress(Text->getString());
  if (isa<StringLiteral, PredefinedExpr, SourceLocExpr, CXXTypeidExpr>(E))
    return lost(AddressType, "this kind of expression");
  return notUnderstood(E);
}
