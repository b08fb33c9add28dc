//===- LowerContainers.cpp - vector, shared_ptr, atomic and once_flag -----===//
//
// A member that has no model is a call of unseen code, which loses the whole
// object. So the models are free to keep their own layout in it.
//
//===----------------------------------------------------------------------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Library/Models.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace occupancy;

constexpr int64_t LengthOffset = 8, AllElements = INT64_MAX;

static bool isNamed(QualType Type, StringRef Name) {
  const auto *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getName() == Name;
}

/// Whether a pointer to \p Whole is one to \p Part, with no adjustment.
static bool startsWith(ASTContext &Context, QualType Whole, QualType Part) {
  const CXXRecordDecl *Class = Whole->getAsCXXRecordDecl();
  while (Class && Class != Part->getAsCXXRecordDecl() &&
         Class->hasDefinition() && !Class->isInvalidDecl() &&
         !Class->getNumVBases())
    Class = Context.getASTRecordLayout(Class).getPrimaryBase();
  return ASTContext::hasSameUnqualifiedType(Whole, Part) ||
         (Class && Class == Part->getAsCXXRecordDecl());
}

/// The library function through which \p From passes on \p NumArguments to the
/// project's code. It holds the call that overloading chose.
static const FunctionDecl *
findForwarder(const FunctionDecl &From, size_t NumArguments,
              llvm::function_ref<bool(const FunctionDecl &)> IsWanted) {
  constexpr size_t MaxFunctions = 64;
  llvm::SmallSetVector<const FunctionDecl *, 16> Reached;
  Reached.insert(&From);
  for (size_t Next = 0; Next != std::min(Reached.size(), MaxFunctions);
       ++Next) {
    const FunctionDecl *F = Reached[Next];
    if (F->getIdentifier() && IsWanted(*F))
      return F;
    SmallVector<const Stmt *> Left = {F->getBody()};
    if (const auto *Constructor =
            dyn_cast_or_null<CXXConstructorDecl>(F->getDefinition()))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Left.push_back(Initializer->getInit());
    while (!Left.empty()) {
      const Stmt *S = Left.pop_back_val();
      if (!S)
        continue;
      llvm::append_range(Left, S->children());
      const auto *Call = dyn_cast<CallExpr>(S);
      const auto *Construction = dyn_cast<CXXConstructExpr>(S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee()
                                   : Construction
                                       ? Construction->getConstructor()
                                       : nullptr;
      // Only the functions that pass the arguments on can lead there.
      if (Callee && Callee->getPrimaryTemplate() &&
          Callee->getNumParams() >= NumArguments)
        Reached.insert(Callee);
    }
  }
  return nullptr;
}

/// The `allocator_traits::construct` through which \p From makes a \p Made.
static const FunctionDecl *findConstruct(const FunctionDecl &From,
                                         QualType Made, size_t NumArguments) {
  return findForwarder(From, NumArguments, [&](const FunctionDecl &F) {
    return F.getName() == "construct" && F.isStatic() &&
           F.getNumParams() == NumArguments + 2 &&
           F.getParamDecl(1)->getType()->isPointerType() &&
           ASTContext::hasSameUnqualifiedType(
               F.getParamDecl(1)->getType()->getPointeeType(), Made);
  });
}

void FunctionLowering::constructAt(const FunctionDecl &Construct,
                                   Register Address, const LibraryUse &Use) {
  Instruction Call{.Op = Opcode::Call,
                   .Operands = {temporary(), Address},
                   .Target = Builder.function(Construct),
                   .Place = Builder.Places.ownPlace(Use.Whole.getBeginLoc())};
  for (const Expr *Argument : Use.Arguments)
    Call.Operands.push_back(value(Argument));
  emitEffect(std::move(Call));
}

/// `vector<string> args(argv + 1, argv + argc)` holds the user's words. They
/// are also in argv, so no proof chooses them.
Register FunctionLowering::copyArgumentList(const LibraryUse &Use) {
  Register First = value(Use.Arguments[0]);
  Register Bytes =
      arithmetic(Opcode::Subtract, SizeType, value(Use.Arguments[1]), First);
  storeAt(Use.Object, AddressType,
          emit({.Op = Opcode::Input,
                .Type = AddressType,
                .Operands = {First},
                .Sources = FromLoss}));
  storeAt(offset(Use.Object, LengthOffset), SizeType,
          arithmetic(Opcode::Divide, SizeType, Bytes,
                     constant(sizeOf(Context.VoidPtrTy), SizeType)));
  return Use.Object;
}

std::optional<Register>
FunctionLowering::countElements(ArrayRef<const Expr *> Arguments,
                                QualType Element) {
  // A pointer among other elements would have to escape.
  if (!Element->isArithmeticType() || Arguments.empty() || Arguments.size() > 2)
    return std::nullopt;
  QualType First = Arguments[0]->getType();
  if (Arguments.size() == 1)
    return First->isArithmeticType() ? std::optional(constant(1, SizeType))
                                     : std::nullopt;
  if (First->isIntegerType())
    return castTo(SizeType, value(Arguments[0]));
  bool IsIterator = isNamed(First, "__normal_iterator");
  QualType Pointer = IsIterator ? heldType(First) : First;
  if (!Pointer->isPointerType() ||
      !Pointer->getPointeeType()->isArithmeticType())
    return std::nullopt;
  auto Position = [&](const Expr *Of) {
    return IsIterator ? loadAt(value(Of), AddressType) : value(Of);
  };
  return castTo(SizeType, lowerOperator(BO_Sub, Position(Arguments[1]), Pointer,
                                        Position(Arguments[0]), Pointer,
                                        Context.getPointerDiffType()));
}

/// Pointers to the old elements may stay valid, and lead to the new ones.
void FunctionLowering::loseElements(Register Vector) {
  Register Elements = loadAt(Vector, AddressType);
  emitEffect({.Op = Opcode::Escape, .Operands = {Elements}});
  clobber(Elements, "an element of this vector");
}

/// For a constructor, an assignment, assign() and resize().
std::optional<Register> FunctionLowering::fillVector(const LibraryUse &Use,
                                                     QualType Element) {
  ArrayRef<const Expr *> Arguments = Use.Arguments;
  while (!Arguments.empty() && isa<CXXDefaultArgExpr>(Arguments.back()))
    Arguments = Arguments.drop_back();
  QualType First = Arguments.empty() ? QualType() : Arguments[0]->getType();
  if (Arguments.size() == 2 && isa<CXXConstructorDecl>(Use.Callee) &&
      isString(Element) && First->isPointerType() &&
      First->getPointeeType()->isPointerType())
    return copyArgumentList(Use);
  // Both of these are a pointer and a length.
  bool Copies = Arguments.size() == 1 && (isNamed(First, "vector") ||
                                          isNamed(First, "initializer_list"));
  bool Counts = !Arguments.empty() && First->isIntegerType() &&
                !Use.Callee.getPrimaryTemplate();
  if (!Arguments.empty() && !Copies && !Counts) {
    std::optional<Register> Length = Arguments.size() == 2
                                         ? countElements(Arguments, Element)
                                         : std::nullopt;
    if (!Length)
      return std::nullopt;
    if (isa<CXXConstructorDecl>(Use.Callee))
      storeAt(Use.Object, AddressType, emit({.Op = Opcode::Allocate}));
    loseElements(Use.Object);
    storeAt(offset(Use.Object, LengthOffset), SizeType, *Length);
    return Use.Object;
  }

  Register Length =
      Copies   ? loadAt(offset(value(Arguments[0]), LengthOffset), SizeType)
      : Counts ? value(Arguments[0])
               : constant(0, SizeType);
  Register From = Copies ? loadAt(value(Arguments[0]), AddressType) : NoIndex;
  bool Moves = Copies && isMovedFrom(*Arguments[0]) && isNamed(First, "vector");
  bool IsNew = isa<CXXConstructorDecl>(Use.Callee);
  bool IsPlain =
      Element.isTriviallyCopyableType(Context) &&
      (Copies || Arguments.size() == 2 || Element.isTrivialType(Context));
  // The elements' own constructors and destructors are not followed.
  if (!IsPlain && !(IsNew && (Moves || Arguments.empty())))
    emitCall(Use.Whole, &Use.Callee, NoIndex, Use.Object, false, Use.Arguments);

  Register Elements = Moves    ? From
                      : Counts ? allocateArray(Length, Element)
                               : emit({.Op = Opcode::Allocate});
  if (Counts)
    throwUnless(Elements, AddressType);
  // resize() and assign() may keep the memory.
  if (Counts && !IsNew)
    Elements = loadAt(Use.Object, AddressType);
  Expr::EvalResult Fill;
  bool IsZeros =
      IsPlain && Counts && IsNew &&
      (Arguments.size() == 1 ||
       (Arguments[1]->IgnoreImplicit()->EvaluateAsInt(Fill, Context) &&
        Fill.Val.getInt() == 0));
  if (Moves) {
    storeAt(offset(value(Arguments[0]), LengthOffset), SizeType,
            constant(0, SizeType));
    storeAt(value(Arguments[0]), AddressType, emit({.Op = Opcode::Allocate}));
  } else if (IsPlain && Copies) {
    copyBytes(Elements, From, AllElements);
    if (!IsNew)
      clobber(loadAt(Use.Object, AddressType), "an element of this vector");
  } else if (IsZeros) {
    emitEffect({.Op = Opcode::ZeroBytes,
                .Operands = {Elements},
                .Bytes = AllElements});
  } else if (!Arguments.empty()) {
    if (!IsNew)
      loseElements(Use.Object);
    if (Arguments.size() == 2 && IsPlain)
      emitEffect(
          {.Op = Opcode::Escape,
           .Operands = {Element->isPointerType() ? scalarOf(*Arguments[1])
                                                 : value(Arguments[1])}});
    emitEffect({.Op = Opcode::Escape, .Operands = {Elements}});
    clobber(Elements, "an element of this vector");
  }
  storeAt(Use.Object, AddressType, Elements);
  storeAt(offset(Use.Object, LengthOffset), SizeType, Length);
  return Use.Object;
}

std::optional<Register> FunctionLowering::lowerVector(const LibraryUse &Use) {
  const auto &Method = cast<CXXMethodDecl>(Use.Callee);
  QualType Element = heldType(Method.getFunctionObjectParameterType());
  QualType Allocator = heldType(Method.getFunctionObjectParameterType(), 1);
  // The real members keep other things in the object than the model does.
  if (Element.isNull() || Allocator.isNull() ||
      !isNamed(Allocator, "allocator") || Element->isBooleanType() ||
      !sizeOf(Element) || Builder.hasMemberThatMatters(*Method.getParent()))
    return std::nullopt;

  auto Length = [&] {
    return loadAt(offset(Use.Object, LengthOffset), SizeType);
  };
  auto Changed = [&](Opcode Op) {
    return arithmetic(Op, SizeType, Length(), constant(1, SizeType));
  };
  auto SetLength = [&](Register New) {
    storeAt(offset(Use.Object, LengthOffset), SizeType, New);
    return Use.Object;
  };
  auto At = [&](Register Position) {
    return emit({.Op = Opcode::Element,
                 .Operands = {loadAt(Use.Object, AddressType), Position},
                 .Bytes = Context.getTypeSizeInChars(Element).getQuantity()});
  };
  auto Iterator = [&](Register Position) {
    return temporaryHolding(At(Position), AddressType);
  };

  switch (Use.Row.Meaning) {
  case Model::VectorSize: {
    Register Result = Length();
    nameAfter(Use.Whole);
    return Result;
  }
  case Model::VectorIsEmpty:
    return arithmetic(Opcode::Equal, BoolType, Length(), constant(0, SizeType));
  case Model::VectorData:
    return emit({.Op = Opcode::Elements,
                 .Operands = {loadAt(Use.Object, AddressType), Length()}});
  case Model::VectorCheckedElement: {
    Register Position = value(Use.Arguments[0]);
    throwUnless(arithmetic(Opcode::Less, BoolType, Position, Length()),
                BoolType);
    return At(Position);
  }
  case Model::VectorElement:
    return At(value(Use.Arguments[0]));
  case Model::VectorBack:
    return At(Changed(Opcode::Subtract));
  case Model::VectorBegin:
    return Iterator(constant(0, SizeType));
  case Model::VectorEnd:
    return Iterator(Length());
  case Model::VectorAppend: {
    bool IsPlain =
        Use.Arguments.size() == 1 && Element.isTriviallyCopyableType(Context) &&
        ASTContext::hasSameUnqualifiedType(Use.Arguments[0]->getType(),
                                           Element);
    const FunctionDecl *Construct =
        IsPlain ? nullptr
                : findConstruct(Method, Element, Use.Arguments.size());
    if (!IsPlain && !Construct)
      return std::nullopt;
    Register Slot = At(Length());
    if (IsPlain)
      copyBytes(Slot, value(Use.Arguments[0]), sizeOf(Element));
    else
      constructAt(*Construct, Slot, Use);
    SetLength(Changed(Opcode::Add));
    return Slot;
  }
  case Model::VectorInsert: {
    std::optional<Register> Added =
        countElements(Use.Arguments.drop_front(), Element);
    if (!Added)
      return std::nullopt;
    loseElements(Use.Object);
    SetLength(arithmetic(Opcode::Add, SizeType, Length(), *Added));
    return temporaryHolding(lost(AddressType, "the result of insert()"),
                            AddressType);
  }
  case Model::VectorRemoveLast:
  case Model::VectorClear:
    if (hasDestructorWithEffects(Element))
      return std::nullopt;
    return SetLength(Use.Row.Meaning == Model::VectorClear
                         ? constant(0, SizeType)
                         : Changed(Opcode::Subtract));
  case Model::NoEffect:
    // reserve()
    if (!Use.Arguments.empty())
      throwUnless(allocateArray(value(Use.Arguments[0]), Element), AddressType);
    return Use.Object;
  default:
    return fillVector(Use, Element);
  }
}

std::optional<Register>
FunctionLowering::lowerSharedPointer(const LibraryUse &Use) {
  if (Use.Row.Meaning == Model::SharedPointer) {
    Register Pointer = loadAt(Use.Object, AddressType);
    return isa<CXXConversionDecl>(Use.Callee) ? castTo(BoolType, Pointer)
                                              : Pointer;
  }
  QualType Held = heldType(Use.Whole.getType());
  if (Held.isNull())
    return std::nullopt;
  if (Use.Row.Meaning == Model::MakeShared) {
    const FunctionDecl *Construct =
        findConstruct(Use.Callee, Held, Use.Arguments.size());
    if (!Construct)
      return std::nullopt;
    Register Object = emit({.Op = Opcode::Allocate});
    constructAt(*Construct, Object, Use);
    return temporaryHolding(Object, AddressType);
  }

  if (Use.Arguments.size() > 1 ||
      (!isa<CXXConstructorDecl>(Use.Callee) && hasDestructorWithEffects(Held)))
    return std::nullopt;
  Register Pointer = constant(0, AddressType);
  if (const Expr *From = Use.Arguments.empty() ? nullptr : Use.Arguments[0]) {
    QualType Type = From->getType();
    bool IsShared = isNamed(Type, "shared_ptr");
    QualType Theirs = IsShared ? heldType(Type) : Type->getPointeeType();
    if (Theirs.isNull() || !startsWith(Context, Theirs, Held))
      return std::nullopt;
    Pointer = IsShared ? loadAt(value(From), AddressType) : value(From);
    if (IsShared && isMovedFrom(*From))
      storeAt(value(From), AddressType, constant(0, AddressType));
  }
  // What it held may have a deleter.
  if (!isa<CXXConstructorDecl>(Use.Callee))
    destroyUnseen(Use.Object, Use.Whole.getType());
  storeAt(Use.Object, AddressType, Pointer);
  return Use.Object;
}

std::optional<Register> FunctionLowering::lowerAtomic(const LibraryUse &Use) {
  QualType Held = heldType(
      cast<CXXMethodDecl>(Use.Callee).getFunctionObjectParameterType());
  if (Held.isNull() || !isComputed(Held))
    return std::nullopt;
  if (Use.Row.Meaning == Model::AtomicLoad) {
    // `while (!done);` waits for what another thread writes.
    clobberEscaped("another thread");
    return loadAt(Use.Object, typeOf(Held), FromLoss);
  }
  if (Use.Arguments.empty() ||
      !ASTContext::hasSameUnqualifiedType(Use.Arguments[0]->getType(), Held))
    return std::nullopt;
  Register Value = scalarOf(*Use.Arguments[0]);
  storeAt(Use.Object, typeOf(Held), Value);
  return Value;
}

std::optional<Register> FunctionLowering::lowerCallOnce(const LibraryUse &Use) {
  ArrayRef<const Expr *> Passed = Use.Arguments.drop_front();
  const FunctionDecl *Invoke =
      findForwarder(Use.Callee, Passed.size(), [&](const FunctionDecl &F) {
        return F.getName() == "__invoke" && F.getNumParams() == Passed.size() &&
               !livesInMemory(F.getReturnType());
      });
  if (!Invoke)
    return std::nullopt;
  // A once_flag starts as zeros.
  Register Flag = value(Use.Arguments[0]);
  Register IsFirst = arithmetic(
      Opcode::Equal, BoolType, loadAt(Flag, Int32Type), constant(0, Int32Type));
  emitIf(IsFirst, [&] {
    emitCall(Use.Whole, Invoke, NoIndex, NoIndex, false, Passed);
    storeAt(Flag, Int32Type, constant(1, Int32Type));
  });
  return Flag;
}
