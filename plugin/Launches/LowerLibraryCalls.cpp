//===- LowerLibraryCalls.cpp - Maths, text and memory ---------------------===//
//
// The rows of Library/Models.h, as instructions. LowerInputs.cpp,
// LowerContainers.cpp and LowerMaps.cpp have the rest.
//
//===----------------------------------------------------------------------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Library/Models.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace occupancy;

Register FunctionLowering::scalarOf(const Expr &Argument) {
  return Argument.isGLValue() ? load(Argument) : value(&Argument);
}

/// Whether only the value of the reference \p Call is used. In
/// `const int &n = std::max(a, b); a = 128;` it is not.
static bool isOnlyRead(const Expr &Call, const ParentMap &Parents) {
  const Stmt *User = Parents.getParentIgnoreParens(&Call);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
    return Cast->getCastKind() == CK_LValueToRValue ||
           (Cast->getCastKind() == CK_NoOp && isOnlyRead(*Cast, Parents));
  const auto *Outer = dyn_cast_or_null<CallExpr>(User);
  const LibraryCall *Row = Outer && Outer->getDirectCallee()
                               ? findLibraryCall(*Outer->getDirectCallee())
                               : nullptr;
  return Row && Row->Meaning <= Model::Max && isOnlyRead(*Outer, Parents);
}

std::optional<Register> FunctionLowering::lowerMath(const LibraryUse &Use) {
  if (Use.Whole.isGLValue() && !isOnlyRead(Use.Whole, *Parents))
    return std::nullopt;
  QualType Result = Use.Whole.getType();
  MathFunction Function = Use.Row.Function;
  bool Clamps = Use.Row.Meaning == Model::Clamp;
  bool TakesTwo = Use.Row.Meaning != Model::Math ||
                  Function == MathFunction::Power ||
                  Function == MathFunction::Modulo;
  // An enumeration may have its own operator<.
  auto IsNumber = [&](QualType Type) {
    return Type->isArithmeticType() && !Type->isEnumeralType() &&
           isComputed(Type);
  };
  if (Use.Arguments.size() != 1u + TakesTwo + Clamps || !IsNumber(Result) ||
      (Clamps && Result->isFloatingType()) ||
      !llvm::all_of(Use.Arguments,
                    [&](const Expr *A) { return IsNumber(A->getType()); }))
    return std::nullopt;

  // lround() and the counts of bits work in the type of their argument.
  QualType Working = Result, First = Use.Arguments[0]->getType();
  if (Function >= MathFunction::LeadingZeros)
    Working = First;
  else if (Use.Row.Meaning == Model::Math &&
           Function != MathFunction::Absolute && !Result->isFloatingType())
    Working = First->isFloatingType() ? First : Context.DoubleTy;
  auto Operand = [&](const Expr *Argument) {
    return convert(scalarOf(*Argument), Argument->getType(), Working);
  };
  Register A = Operand(Use.Arguments[0]),
           B = TakesTwo ? Operand(Use.Arguments[1]) : A;
  Register Value = emit({.Op = Use.Row.Meaning == Model::Math  ? Opcode::Math
                               : Use.Row.Meaning == Model::Min ? Opcode::Min
                                                               : Opcode::Max,
                         .Type = typeOf(Working),
                         .Operands = {A, B},
                         .Math = Function});
  if (Clamps)
    Value = arithmetic(Opcode::Min, typeOf(Working), Value,
                       Operand(Use.Arguments[2]));
  Value = convert(Value, Working, Result);
  return Use.Whole.isGLValue() ? temporaryHolding(Value, typeOf(Result))
                               : Value;
}

/// The address of the characters of \p E. A std::string is held as that.
std::optional<Register> FunctionLowering::textOf(const Expr &E) {
  QualType Type = E.getType();
  if (isString(Type))
    return loadAt(value(&E), AddressType);
  if (Type->isPointerType() && Type->getPointeeType()->isCharType())
    return scalarOf(E);
  return std::nullopt;
}

/// `atoi(argv[1])` tells the reader which input it is. In an option loop,
/// `threads = atoi(argv[++i])` needs the variable for that.
const Expr &FunctionLowering::nameOfParsed(const LibraryUse &Use) const {
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(
      Parents ? Parents->getParentIgnoreParenCasts(&Use.Whole) : nullptr);
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Use.Arguments[0]->IgnoreParenImpCasts());
  if (!Assignment || Assignment->getOpcode() != BO_Assign ||
      (Element && Element->getIdx()->isEvaluatable(Context)))
    return Use.Whole;
  return *Assignment->getLHS();
}

/// After `const char *p = name.c_str();`, `name[0] = 'W';` shows through p.
static bool keepsPointerIntoMutableText(const Expr &Call,
                                        const ParentMap &Parents,
                                        const Survey &Uses) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  const auto *Text = dyn_cast_or_null<ValueDecl>(
      Member ? Member->getImplicitObjectArgument()->getReferencedDeclOfCallee()
             : nullptr);
  return Text && Uses.mayBeWritten(*Text) &&
         isa_and_nonnull<DeclStmt, BinaryOperator>(
             Parents.getParentIgnoreParenCasts(&Call));
}

std::optional<Register> FunctionLowering::lowerText(const LibraryUse &Use) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Use.Callee);
  if (Method && !isString(Method->getFunctionObjectParameterType()))
    return std::nullopt;
  Model Meaning = Use.Row.Meaning;
  Registers Texts;
  if (Method && Meaning != Model::AssignText)
    Texts.push_back(loadAt(Use.Object, AddressType));
  // The `&end` of strtol(), or the `&length` of stoi().
  const Expr *End = nullptr;
  for (const Expr *Argument : Use.Arguments) {
    Expr::EvalResult Base;
    if (std::optional<Register> Text = textOf(*Argument))
      Texts.push_back(*Text);
    else if (isa<CXXDefaultArgExpr>(Argument) || Meaning == Model::PartOfText)
      continue;
    else if (Meaning != Model::ParseNumber)
      return std::nullopt;
    else if (Argument->getType()->isPointerType())
      End = Argument;
    else if (!Argument->EvaluateAsInt(Base, Context) ||
             (Base.Val.getInt() != 10 && Base.Val.getInt() != 0))
      return std::nullopt;
  }
  if (Meaning == Model::AssignText && Texts.empty())
    Texts.push_back(textAddress(""));
  if (Texts.size() != (Meaning <= Model::TextDiffers ? 2 : 1))
    return std::nullopt;

  auto Measure = [&](Opcode Op, ScalarType Type) {
    Register Result = emit({.Op = Op,
                            .Type = Type,
                            .Operands = Texts,
                            .Number = Meaning == Model::CompareIgnoringCase});
    nameAfter(Op == Opcode::ParseNumber ? nameOfParsed(Use) : Use.Whole);
    return Result;
  };
  auto IsZero = [&](Register Value, ScalarType Type) {
    return arithmetic(Opcode::Equal, BoolType, Value, constant(0, Type));
  };
  switch (Meaning) {
  case Model::CompareText:
  case Model::CompareIgnoringCase:
    return Measure(Opcode::CompareText, Int32Type);
  case Model::TextIsEqual:
    return IsZero(Measure(Opcode::CompareText, Int32Type), Int32Type);
  case Model::TextDiffers:
    return castTo(BoolType, Measure(Opcode::CompareText, Int32Type));
  case Model::TextLength:
    return Measure(Opcode::TextLength, SizeType);
  case Model::TextIsEmpty:
    Texts.push_back(textAddress(""));
    return IsZero(Measure(Opcode::CompareText, Int32Type), Int32Type);
  case Model::PartOfText: {
    Register Part = emitCall(Use.Whole, &Use.Callee, NoIndex, Use.Object,
                             /*ObjectIsConst=*/true, Use.Arguments);
    // A test of the whole text restricts the part, so no proof chooses it.
    storeAt(Part, AddressType,
            emit({.Op = Opcode::Input,
                  .Type = AddressType,
                  .Operands = Texts,
                  .Sources = FromLoss}));
    return Part;
  }
  case Model::ParseNumber:
    if (End && !End->IgnoreParenImpCasts()->isNullPointerConstant(
                   Context, Expr::NPC_NeverValueDependent)) {
      clobber(value(End), "where a number ends");
      // `*end = 0` then changes the buffer.
      if (Use.Arguments[0]->IgnoreParenImpCasts()->getType()->isArrayType())
        emitEffect({.Op = Opcode::Escape, .Operands = {Texts[0]}});
    }
    // stoi() throws where atoi() gives 0.
    if (Use.Callee.getName().starts_with("sto"))
      throwIf(emit(
          {.Op = Opcode::ParseNumber, .Type = BoolType, .Operands = Texts}));
    return Measure(Opcode::ParseNumber, typeOf(Use.Whole.getType()));
  case Model::TextPointer:
    if (keepsPointerIntoMutableText(Use.Whole, *Parents, Builder.Uses))
      return std::nullopt;
    return Texts[0];
  default:
    if (!Use.Arguments.empty() && Use.Arguments[0]->isXValue() &&
        isString(Use.Arguments[0]->getType()))
      storeAt(value(Use.Arguments[0]), AddressType,
              lost(AddressType, "a string after a move"));
    storeAt(Use.Object, AddressType, Texts[0]);
    return Use.Object;
  }
}

Register FunctionLowering::lowerMapping(const Expr &Length) {
  // mmap() refuses a length of 0 as it does a huge one, so that is made huge.
  Register Memory =
      emit({.Op = Opcode::Allocate,
            .Operands = {arithmetic(Opcode::Subtract, SizeType, value(&Length),
                                    constant(1, SizeType))}});
  emitEffect({.Op = Opcode::Escape, .Operands = {Memory}});
  clobber(Memory, "mapped memory");
  Register Slot = temporaryHolding(constant(-1, AddressType), AddressType);
  emitIf(castTo(BoolType, Memory), [&] { storeAt(Slot, AddressType, Memory); });
  return loadAt(Slot, AddressType);
}

Register FunctionLowering::lowerAllocation(const LibraryUse &Use) {
  if (Use.Row.Meaning == Model::AllocateShared)
    return lowerMapping(*Use.Arguments[1]);
  // calloc() has two factors; aligned_alloc() and realloc() end with the size.
  size_t NumFactors = Use.Row.Meaning == Model::AllocateZeros ? 2 : 1;
  Registers Factors;
  for (const Expr *Factor : Use.Arguments.take_back(NumFactors))
    Factors.push_back(castTo(SizeType, value(Factor)));
  Register Memory = emit({.Op = Opcode::Allocate, .Operands = Factors});
  if (Use.Row.Meaning == Model::Reallocate) {
    copyBytes(Memory, value(Use.Arguments[0]), INT64_MAX);
  } else if (Use.Row.Meaning == Model::AllocateZeros) {
    emitEffect(
        {.Op = Opcode::ZeroBytes, .Operands = {Memory}, .Bytes = INT64_MAX});
  }
  return Memory;
}

std::optional<Register>
FunctionLowering::lowerLibraryCall(const Expr &E, const FunctionDecl &Callee,
                                   Register Object,
                                   ArrayRef<const Expr *> Arguments) {
  const LibraryCall *Row = findLibraryCall(Callee);
  // C lets a call pass fewer arguments than the function has.
  if (!Row || Arguments.size() < Callee.getNumParams())
    return std::nullopt;
  LibraryUse Use{E, Callee, *Row, Object, Arguments};
  Model Meaning = Row->Meaning;
  if (Meaning <= Model::Max)
    return lowerMath(Use);
  if (std::optional<Register> Outcome = compareMapIterators(Use))
    return Outcome;
  if (Meaning <= Model::AssignText)
    return lowerText(Use);
  if (Meaning <= Model::Extract)
    return lowerInput(Use);
  if (Row->Class == "vector")
    return lowerVector(Use);
  if (Meaning == Model::NoEffect)
    return constant(0, Int32Type);
  if (Meaning <= Model::AllocateZeros)
    return lowerAllocation(Use);
  if (Meaning == Model::MapEntry)
    return loadAt(Object, AddressType);
  if (Meaning < Model::MapEntry)
    return lowerMap(Use);
  if (Meaning <= Model::SharedPointer)
    return lowerSharedPointer(Use);
  if (Meaning == Model::CallOnce)
    return lowerCallOnce(Use);
  if (Meaning == Model::Unconsts)
    emitEffect({.Op = Opcode::Escape, .Operands = {value(Arguments[1])}});
  return Meaning <= Model::AtomicStore ? lowerAtomic(Use) : std::nullopt;
}
