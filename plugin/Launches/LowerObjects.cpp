//===- LowerObjects.cpp - Variables, members and initialization -----------===//

#include "Cuda/DeviceProperty.h"
#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Launches/ParallelRegions.h"
#include "Launches/PyTorch.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace occupancy;

Register FunctionLowering::localAddress(const ValueDecl &D) {
  auto [Entry, IsNew] = Locals.try_emplace(&D, NumLocals);
  NumLocals += IsNew;
  return emit({.Op = Opcode::LocalAddress, .Target = Entry->second});
}

Register FunctionLowering::addressOf(const VarDecl &Local) {
  if (auto Passed = PassedObjects.find(&Local); Passed != PassedObjects.end())
    return Passed->second;
  return isBuiltInResult(Local) ? ResultAddress : localAddress(Local);
}

Register FunctionLowering::temporary() {
  StatementTemporaries.push_back(NumLocals);
  return emit({.Op = Opcode::LocalAddress, .Target = NumLocals++});
}

Register FunctionLowering::temporaryHolding(Register Value, ScalarType Type) {
  // It may stand for a variable, and be returned by reference.
  const auto *Owner = dyn_cast<FunctionDecl>(&Definition);
  Register Address = Owner && Owner->getReturnType()->isReferenceType()
                         ? emit({.Op = Opcode::Allocate})
                         : temporary();
  emitEffect({.Op = Opcode::Store, .Type = Type, .Operands = {Address, Value}});
  return Address;
}

/// Whether code that is given a member of this type may go on to the object
/// around it, as `container_of` does with a list's link or a C "base class".
static bool mayLeadToOwner(QualType Type) {
  const auto *Record = Type->getAsRecordDecl();
  if (!Record || Record->getASTContext().getSourceManager().isInSystemHeader(
                     Record->getLocation()))
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return !Class || Class->isCLike() ||
         llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
           return Field->getType()->getPointeeCXXRecordDecl() == Class;
         });
}

Register FunctionLowering::fieldAddress(Register Object,
                                        const FieldDecl &Field) {
  if (Field.getParent()->isInvalidDecl())
    return lost(AddressType, "code with errors");
  // Code that is given one member leaves the others alone, except that
  // neighbouring numbers, like a dim3's, are sometimes taken for an array.
  QualType Type = Field.getType();
  bool IsConfined = !Type->isArithmeticType() && !mayLeadToOwner(Type);
  bool IsPrivate = !Type->isScalarType() &&
                   Builder.Private.contains(Field, Field.getAccess());
  return emit({.Op = Opcode::Offset,
               .Operands = {Object},
               .Number = int64_t(Context.getFieldOffset(&Field) / 8),
               .Bytes = IsConfined ? sizeOf(Type) : 0,
               .Length = uint32_t(IsPrivate && !IsConfined ? sizeOf(Type) : 0),
               .Sources = IsPrivate ? FromPrivate : FromConstants});
}

/// `a < b ? a : b` is an lvalue. If only its value is used, each arm reads its
/// own: an address that is one of two would be lost where paths merge.
bool FunctionLowering::isReadInItsArms(const Expr &E) const {
  if (!isa<ConditionalOperator>(E) || !E.isGLValue() ||
      !E.getType()->isScalarType())
    return false;
  const Stmt *User = Parents->getParentIgnoreParens(&E);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
    return Cast->getCastKind() == CK_LValueToRValue;
  const auto *Outer = dyn_cast_or_null<ConditionalOperator>(User);
  return Outer && isReadInItsArms(*Outer);
}

Register FunctionLowering::load(const Expr &LValue) {
  if (const Expr *Choice = LValue.IgnoreParens();
      Confluences.contains(Choice) && isReadInItsArms(*Choice))
    return value(Choice);
  ScalarType Type = typeOf(LValue.getType());
  const Expr *Named = LValue.IgnoreParens();
  const auto *Variable = dyn_cast<DeclRefExpr>(Named);
  if (const FieldDecl *Bits = LValue.getSourceBitField();
      Bits && isTensorOverrideFlag(*Bits))
    return constant(0, Type);
  if (LValue.refersToBitField() || LValue.getType().isVolatileQualified() ||
      (Variable && isDeviceOnly(*Variable->getDecl()) &&
       !LValue.getType().isConstQualified()))
    return lost(Type, LValue.refersToBitField()
                          ? "a bit-field"
                          : "a volatile or device variable");
  if (!WrittenInParallel.empty() &&
      WrittenInParallel.contains(variableAround(LValue)))
    return lost(Type, "a variable that OpenMP threads write");
  uint8_t Sources = FromConstants;
  if (const auto *Member = dyn_cast<MemberExpr>(Named))
    Sources = Builder.suggestedSources(*Member->getMemberDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(Named);
      Member && Builder.Private.contains(*Member->getMemberDecl(),
                                         Member->getFoundDecl().getAccess()))
    Sources |=
        FromPrivate |
        (Builder.Private.isNeverSet(*Member->getMemberDecl()) ? FromLoss
                                                              : FromConstants);
  const auto *Declared =
      Variable ? dyn_cast<VarDecl>(Variable->getDecl()) : nullptr;
  if (isStatusType(LValue.getType()) &&
      (Declared ? Declared->hasGlobalStorage() : isa<MemberExpr>(Named)))
    Sources |= FromStatus;
  Register Loaded = loadAt(value(&LValue), Type, Sources);
  if (!Declared || Declared->hasGlobalStorage() ||
      Declared->getType()->isReferenceType())
    nameAfter(LValue);
  // In C++, `enum Tile { Small, Medium, Large }` holds only 0 to 3.
  const EnumDecl *Enum = LValue.getType()->getAsEnumDecl();
  if (!Enum || Enum->isFixed() || !Context.getLangOpts().CPlusPlus ||
      Enum->getNumNegativeBits() || Enum->getNumPositiveBits() >= 32)
    return Loaded;
  return emit({.Op = Opcode::Cast,
               .Type = Type,
               .Operands = {Loaded},
               .Length = 1u << Enum->getNumPositiveBits()});
}

/// A bit-field is never read back, but a union or memcpy() may read its bytes.
void FunctionLowering::loseBitField(Register Address, const FieldDecl &Field) {
  if (Field.getParent()->isInvalidDecl() || Field.isZeroLengthBitField())
    return;
  uint64_t Bits = Context.getFieldOffset(&Field) % 8 + Field.getBitWidthValue();
  clobberBytes(Address, llvm::divideCeil(Bits, 8), "a bit-field");
}

void FunctionLowering::storeScalar(Register Address, QualType Type,
                                   Register Value, uint32_t Place) {
  // It is read back as a lost value.
  if (Type.isVolatileQualified())
    emitEffect({.Op = Opcode::Escape, .Operands = {Value}});
  // A register holds only the start of an __m128 or a long double.
  if (!Type->isReferenceType() && sizeOf(Type) > sizeOf(Context.VoidPtrTy))
    clobberBytes(Address, sizeOf(Type), "a number of this type");
  emitEffect({.Op = Opcode::Store,
              .Type = typeOf(Type),
              .Operands = {Address, Value},
              .Place = Place});
}

void FunctionLowering::assign(const Expr &LValue, Register Value) {
  if (!LValue.refersToBitField())
    return storeScalar(value(&LValue), LValue.getType(), Value,
                       Builder.Places.ownPlace(LValue.getBeginLoc()));
  emitEffect({.Op = Opcode::Escape, .Operands = {Value}});
  if (const FieldDecl *Bits = LValue.getSourceBitField())
    loseBitField(value(&LValue), *Bits);
}

void FunctionLowering::initialize(Register Address, QualType Type,
                                  const Expr &Init, uint32_t Place) {
  Register Value = value(&Init);
  if (isa<StringLiteral>(Init.IgnoreParens()) && livesInMemory(Type))
    clobberBytes(Address, sizeOf(Type), "an array of characters");
  else if (livesInMemory(Type))
    emitEffect({.Op = Init.isPRValue() ? Opcode::MoveObject : Opcode::CopyBytes,
                .Operands = {Address, Value},
                .Bytes = sizeOf(Type),
                .Place = Place});
  else
    storeScalar(Address, Type, Value, Place);
}

void FunctionLowering::initializeGlobal(const VarDecl &D) {
  uint32_t Place = Builder.Places.ownPlace(D.getLocation());
  // Running the initializer would get std::is_constant_evaluated() wrong.
  const APValue *Known = D.getEvaluatedValue();
  if (!Known || !Known->isInt() || !isComputed(D.getType()) ||
      !D.hasConstantInitialization() || dependsOnFunctionName(*D.getInit()))
    return initialize(ResultAddress, D.getType(), *D.getInit(), Place);
  ScalarType Type = typeOf(D.getType());
  Register Value =
      constant(Known->getInt().extOrTrunc(64).getZExtValue(), Type);
  emitEffect({.Op = Opcode::Store,
              .Type = Type,
              .Operands = {ResultAddress, Value},
              .Place = Place});
}

bool FunctionLowering::isBuiltInResult(const VarDecl &D) const {
  // Only a constructor or a destructor can tell whether there is a copy.
  return D.isNRVOVariable() && ResultAddress != NoIndex &&
         !D.getType().isTriviallyCopyableType(Context);
}

bool FunctionLowering::returnsInPlace(const Stmt &S) const {
  const auto *Return = dyn_cast<ReturnStmt>(&S);
  return Return && Return->getNRVOCandidate() &&
         isBuiltInResult(*Return->getNRVOCandidate());
}

void FunctionLowering::lowerDeclaration(const VarDecl &D) {
  if (!D.hasLocalStorage()) {
    if (!Builder.hasGuard(D))
      return;
    auto AddressOf = [&](uint32_t Global) {
      return emit({.Op = Opcode::GlobalAddress, .Target = Global});
    };
    // Any other has its value from Global::Initializer.
    if (Builder.isInitializedOnFirstUse(D))
      initialize(AddressOf(Builder.global(D)), D.getType(), *D.getInit(),
                 Builder.Places.ownPlace(D.getLocation()));
    return storeAt(AddressOf(Builder.guardOf(D)), BoolType,
                   constant(1, BoolType));
  }
  if (!D.hasInit() || D.isInvalidDecl())
    return;
  initialize(addressOf(D), D.getType(), *D.getInit(),
             Builder.Places.ownPlace(D.getLocation()));
  destroyWhenUnwinding(D);
}

void FunctionLowering::lowerMemberInitializer(
    const CXXCtorInitializer &Initializer) {
  const Expr &Init = *Initializer.getInit();
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Definition).getParent();
  if (Class->isInvalidDecl())
    return;
  if (const FieldDecl *Field = Initializer.getAnyMember()) {
    const ValueDecl *Member = Initializer.getIndirectMember();
    Register Address =
        offset(This, Context.getFieldOffset(Member ? Member : Field) / 8);
    if (Field->isBitField())
      loseBitField(Address, *Field);
    else
      initialize(Address, Field->getType(), Init,
                 Builder.Places.ownPlace(Initializer.getSourceLocation()));
    destroyPartWhenUnwinding(Address, Field->getType());
  } else if (Initializer.isDelegatingInitializer()) {
    initialize(This, Init.getType(), Init);
    destroyPartWhenUnwinding(This, Init.getType());
  } else if (Initializer.isBaseVirtual()) {
    emitEffect({.Op = Opcode::Escape, .Operands = {value(&Init)}});
  } else if (const auto *Base = Init.getType()->getAsCXXRecordDecl();
             Base && !Base->isEmpty()) {
    CharUnits At = Context.getASTRecordLayout(Class).getBaseClassOffset(Base);
    Register Address = offset(This, At.getQuantity());
    initialize(Address, Init.getType(), Init);
    destroyPartWhenUnwinding(Address, Init.getType());
    installVirtualTable();
  }
}

Register FunctionLowering::lowerReference(const ValueDecl &D, const Expr &E) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (isKernel(D))
      return emit(
          {.Op = Opcode::KernelAddress, .Target = Builder.kernel(*Function)});
    // A direct call names its callee itself.
    const auto *Call = dyn_cast_or_null<CallExpr>(
        Parents->getParentIgnoreParenImpCasts(const_cast<Expr *>(&E)));
    if (Call && Call->getCallee()->IgnoreParenImpCasts() == &E)
      return constant(0, AddressType);
    if (Function->isWeak() && !Function->isDefined())
      return lost(AddressType, "the address of a weak function");
    Register Address = emit(
        {.Op = Opcode::FunctionAddress, .Target = Builder.function(*Function)});
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if (!Method || !Method->isVirtual())
      return Address;
    emitEffect({.Op = Opcode::Escape, .Operands = {Address}});
    return lost(AddressType, "a pointer to a virtual function");
  }

  const auto *Variable = dyn_cast<VarDecl>(&D);
  QualType Stored = D.getType();
  Register Address = NoIndex;
  if (const FieldDecl *Capture = Captures.lookup(&D)) {
    Address = fieldAddress(This, *Capture);
    Stored = Capture->getType();
  } else if (const auto *Binding = dyn_cast<BindingDecl>(&D)) {
    return Binding->getBinding() ? value(Binding->getBinding())
                                 : notUnderstood(E);
  } else if (!Variable) {
    return notUnderstood(E);
  } else if (std::optional<unsigned> Property = Builder.declaredProperty(D)) {
    return temporaryHolding(deviceProperty(*Property, typeOf(Stored)),
                            typeOf(Stored));
  } else if (Variable->isExternC() && Stored->isIntegerType() &&
             !Stored.isConstQualified() && !Variable->getDefinition() &&
             Context.getSourceManager().isInSystemHeader(
                 Variable->getFirstDecl()->getLocation())) {
    // Such as optind, which calls that are otherwise harmless change.
    return temporaryHolding(lost(typeOf(Stored), "a variable of the C library"),
                            typeOf(Stored));
  } else if (Variable->hasLocalStorage() &&
             Variable->getParentFunctionOrMethod() ==
                 dyn_cast<DeclContext>(&Definition)) {
    Address = addressOf(*Variable);
  } else {
    // Also a constant of an enclosing function, which needs no capture.
    const auto *Body = Builder.Uses.bodies().find(&Definition);
    Address =
        emit({.Op = Opcode::GlobalAddress,
              .Target = Builder.global(*Variable),
              .IsReadOnly = Body != Builder.Uses.bodies().end() &&
                            !Body->second.Writes.contains(&definitionOf(D))});
  }
  return Stored->isReferenceType() ? loadAt(Address, AddressType) : Address;
}

/// For `const int *Most = Device.maxGridSize;`.
Register FunctionLowering::lowerDeviceArray(const Expr &E,
                                            const FieldDecl &Field) {
  auto PropertyOf = [&](int Axis) {
    return findDeviceProperty(Field.getNameAsString() + '[' +
                              std::to_string(Axis) + ']');
  };
  if (!PropertyOf(0) || Builder.Uses.mayBeWritten(Field) ||
      isa_and_nonnull<ArraySubscriptExpr>(
          Parents->getParent(Parents->getParent(&E))))
    return unknown(AddressType, FromDevice, Field.getName());
  Register Array = emit({.Op = Opcode::Allocate});
  for (int Axis : {0, 1, 2})
    storeAt(offset(Array, 4 * Axis), Int32Type,
            deviceProperty(*PropertyOf(Axis), Int32Type));
  return Array;
}

Register FunctionLowering::lowerMember(const MemberExpr &E) {
  const ValueDecl *Member = E.getMemberDecl();
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Member))
    return constant(Enumerator->getInitVal().extOrTrunc(64).getZExtValue(),
                    typeOf(E.getType()));
  if (!Member->isCXXInstanceMember() && isa<VarDecl, FunctionDecl>(Member))
    return lowerReference(*Member, E);
  const auto *Field = dyn_cast<FieldDecl>(Member);
  if (!Field)
    return value(E.getBase()); // A method, which its call deals with.
  if (isDevicePropertyField(*Field) && Field->getType()->isArrayType())
    return lowerDeviceArray(E, *Field);
  Register Address = fieldAddress(value(E.getBase()), *Field);
  return Field->getType()->isReferenceType() ? loadAt(Address, AddressType)
                                             : Address;
}

/// A field of cudaDeviceProp is the GPU's own, wherever the struct came from,
/// unless the program assigns to it somewhere.
std::optional<Register> FunctionLowering::lowerDeviceProperty(const Expr &E) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E);
  const auto *Member = dyn_cast<MemberExpr>(
      Subscript ? Subscript->getBase()->IgnoreParenImpCasts() : &E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || !E.getType()->isIntegerType())
    return std::nullopt;

  ScalarType Type = typeOf(E.getType());
  std::optional<unsigned> Property = Builder.declaredProperty(*Field);
  if (!Property) {
    if (!isDevicePropertyField(*Field) || Builder.Uses.mayBeWritten(*Field))
      return std::nullopt;
    std::string Name = Field->getNameAsString();
    if (Subscript)
      if (auto Axis = Subscript->getIdx()->getIntegerConstantExpr(Context))
        Name += '[' + std::to_string(Axis->getLimitedValue()) + ']';
    Property = findDeviceProperty(Name);
    // Whether a device may be used at all says nothing of its limits.
    if (!Property)
      return temporaryHolding(
          unknown(Type, Name == "computeMode" ? FromStatus : FromDevice, Name),
          Type);
  }
  return temporaryHolding(
      deviceProperty(*Property, Type, Member->getMemberLoc()), Type);
}

Register FunctionLowering::lowerAggregate(const Expr &E,
                                          ArrayRef<Expr *> Elements) {
  QualType Type = E.getType();
  if (!livesInMemory(Type))
    return Elements.empty() ? constant(0, typeOf(Type)) : notUnderstood(E);
  constexpr size_t MaxElements = 256;
  const auto *Record = Type->getAsRecordDecl();
  if (Elements.size() > MaxElements || (Record && Record->isInvalidDecl()))
    return notUnderstood(E);

  Register Object = temporary();
  emitEffect(
      {.Op = Opcode::ZeroBytes, .Operands = {Object}, .Bytes = sizeOf(Type)});
  auto Take = [&](int64_t Bytes, QualType ElementType, bool Skip = false) {
    if (Elements.empty())
      return;
    const Expr *Init = Elements.consume_front();
    if (!Init || Skip || isa<ImplicitValueInitExpr>(Init))
      return;
    // In `struct Tile { int side = 4, area = side * side; };`, `this` is the
    // new object.
    bool IsDefault = isa<CXXDefaultInitExpr>(Init);
    llvm::SaveAndRestore ThisIsObject(This, IsDefault ? Object : This);
    llvm::SaveAndRestore NoClosure(CapturedThis,
                                   IsDefault ? nullptr : CapturedThis);
    initialize(offset(Object, Bytes), ElementType, *Init);
  };
  auto TakeField = [&](const FieldDecl &Field) {
    int64_t Bytes = Context.getFieldOffset(&Field) / 8;
    if (Field.isBitField() && !Elements.empty() &&
        !isa_and_nonnull<ImplicitValueInitExpr>(Elements.front()))
      loseBitField(offset(Object, Bytes), Field);
    Take(Bytes, Field.getType(),
         Field.isBitField() || Field.isZeroSize(Context));
  };
  const auto *List = dyn_cast<InitListExpr>(&E);

  if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    QualType ElementType = Array->getElementType();
    int64_t Stride = Context.getTypeSizeInChars(ElementType).getQuantity();
    uint64_t At = 0;
    for (; !Elements.empty(); ++At)
      Take(At * Stride, ElementType);
    const Expr *Filler = List ? List->getArrayFiller() : nullptr;
    if (!Filler || isa<ImplicitValueInitExpr>(Filler))
      return Object;
    if (Array->getZExtSize() > MaxElements)
      return notUnderstood(E);
    for (; At < Array->getZExtSize(); ++At) {
      ValuesByExpr OfThisElement;
      llvm::SaveAndRestore Anew(ValuesOfDefault, &OfThisElement);
      initialize(offset(Object, At * Stride), ElementType, *Filler);
    }
  } else if (Record && Record->isUnion()) {
    if (const auto *Field = List ? List->getInitializedFieldInUnion() : nullptr)
      TakeField(*Field);
  } else if (Record && !Elements.empty()) {
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Class->bases()) {
        const auto *BaseClass = Base.getType()->getAsCXXRecordDecl();
        Take(Layout.getBaseClassOffset(BaseClass).getQuantity(), Base.getType(),
             BaseClass->isEmpty());
      }
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isUnnamedBitField())
        TakeField(*Field);
  }
  return Object;
}

Register FunctionLowering::lowerLambda(const LambdaExpr &E) {
  Register Closure = temporary();
  for (auto [Field, Init] :
       llvm::zip(E.getLambdaClass()->fields(), E.capture_inits()))
    if (Init)
      initialize(fieldAddress(Closure, *Field), Field->getType(), *Init);
  return Closure;
}
