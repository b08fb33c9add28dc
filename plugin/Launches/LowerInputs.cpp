//===- LowerInputs.cpp - Library calls that read what the user gives ------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Library/Models.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace occupancy;

constexpr int64_t BytesForAnyInt = sizeof("-2147483648");

/// Fills the \p Type at \p Address with what the user gives, if \p From is
/// that.
void FunctionLowering::readInput(Register Address, QualType Type,
                                 const Expr &Named, Registers From,
                                 uint8_t Sources) {
  bool IsNumber =
      Type->isArithmeticType() && !Type->isCharType() && isComputed(Type);
  if (!IsNumber && !isString(Type))
    return emitEffect({.Op = Opcode::Clobber,
                       .Operands = {Address},
                       .Sources = From.empty() && !(Sources & FromLoss)
                                      ? FromInput
                                      : FromLoss,
                       .Name = Builder.name("scanned text")});
  Register Value = emit({.Op = Opcode::Input,
                         .Type = typeOf(Type),
                         .Operands = From,
                         .Sources = Sources});
  const auto *AddressOf = dyn_cast<UnaryOperator>(Named.IgnoreParenCasts());
  nameAfter(AddressOf && AddressOf->getOpcode() == UO_AddrOf
                ? *AddressOf->getSubExpr()
                : Named);
  storeAt(Address, typeOf(Type), Value);
}

/// Fills as many bytes of \p Buffer as the product of \p Factors says. After
/// `int n = 0; fread(&n, 1, 1, file);`, n cannot be 2048.
void FunctionLowering::readBytes(const Expr &Buffer,
                                 ArrayRef<const Expr *> Factors) {
  uint64_t Bytes = 1;
  for (const Expr *Factor : Factors)
    if (Expr::EvalResult Known; Factor->EvaluateAsInt(Known, Context))
      Bytes =
          llvm::SaturatingMultiply(Bytes, Known.Val.getInt().getLimitedValue());
    else
      Bytes = 0;
  Register Filled =
      emit({.Op = Opcode::Offset,
            .Operands = {value(&Buffer)},
            .Bytes = int64_t(std::min<uint64_t>(Bytes, INT32_MAX))});
  emitEffect({.Op = Opcode::Clobber,
              .Operands = {Filled},
              .Sources = uint8_t(Bytes ? FromInput : FromInput | FromLoss),
              .Name = Builder.name("scanned text")});
}

/// The `in` of `in >> a >> b`, `getline(in, line)` and `in.read(buffer, n)`.
static const Expr &streamOf(const Expr &E) {
  const Expr *Inner = E.IgnoreParenImpCasts();
  const auto *Earlier = dyn_cast<CallExpr>(Inner);
  const FunctionDecl *Callee = Earlier ? Earlier->getDirectCallee() : nullptr;
  if (!Callee || !llvm::is_contained({"operator>>", "getline", "read", "write"},
                                     Callee->getNameAsString()))
    return *Inner;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Earlier))
    return streamOf(*Member->getImplicitObjectArgument());
  return findLibraryCall(*Callee) ? streamOf(*Earlier->getArg(0)) : *Inner;
}

static bool isFileOrStandardInput(const Expr &Stream) {
  const auto *Named = dyn_cast<DeclRefExpr>(&Stream);
  return isStandard(Stream.getType(), "basic_ifstream") ||
         (Named && Named->getDecl()->isInStdNamespace() &&
          Named->getDecl()->getName() == "cin");
}

/// A string stream fails because of its text, which the program may know.
static bool testsFile(const CallExpr &Test) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Test);
  if (!Member && !isa<CXXOperatorCallExpr>(Test))
    return true;
  const Expr &Stream =
      streamOf(Member ? *Member->getImplicitObjectArgument() : *Test.getArg(0));
  return isFileOrStandardInput(Stream) ||
         isStandard(Stream.getType(), "basic_ofstream") ||
         isStandard(Stream.getType(), "basic_fstream");
}

static bool isLoopCondition(const Expr &E, const ParentMap &Parents) {
  const auto *Loop = dyn_cast_or_null<WhileStmt>(
      Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(&E)));
  return Loop && Loop->getCond()->IgnoreParenImpCasts() == &E;
}

static bool isNegated(const Expr &E, const ParentMap &Parents) {
  const auto *Outer = dyn_cast_or_null<UnaryOperator>(
      Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(&E)));
  return Outer && Outer->getOpcode() == UO_LNot;
}

/// "%1d" cannot give 10, nor can "%1s" or "%[a-z]", and "%n" gives no input.
static bool scansAnyValue(const Expr &Format) {
  static const llvm::Regex Restricted(
      "%([0-9]+[hlzjt]*[diuxofc]|[0-9]s|[0-9]*\\[|[hl]*n)");
  const auto *Text = dyn_cast<StringLiteral>(Format.IgnoreParenImpCasts());
  return Text && Text->isOrdinary() && !Restricted.match(Text->getString());
}

/// The user chooses among the letters that the call lists, if there are any
/// arguments, and -1. Any other result is lost.
Register FunctionLowering::lowerGetopt(const LibraryUse &Use) {
  Register Result = emit({.Op = Opcode::Input,
                          .Type = Int32Type,
                          .Operands = {value(Use.Arguments[1])}});
  nameAfter(Use.Whole);
  // An option can set a flag that its table points to.
  if (Use.Callee.getName() != "getopt")
    emitCall(Use.Whole, &Use.Callee, NoIndex, NoIndex, false, Use.Arguments);
  if (const auto *Text = Context.getTranslationUnitDecl()
                             ->lookup(&Context.Idents.get("optarg"))
                             .find_first<VarDecl>())
    emitEffect({.Op = Opcode::Store,
                .Operands = {emit({.Op = Opcode::GlobalAddress,
                                   .Target = Builder.global(*Text)}),
                             emit({.Op = Opcode::Input,
                                   .Name = Builder.name("optarg")})},
                .IsReadOnly = true});

  constexpr char FirstLetter = '@';
  uint64_t Letters = 0;
  if (std::optional<std::string> Listed =
          Use.Arguments[2]->tryEvaluateString(Context))
    for (char Letter : *Listed)
      Letters |=
          llvm::isAlpha(Letter) ? uint64_t(1) << (Letter - FirstLetter) : 0;
  auto Number = [&](int64_t N) { return constant(N, Int32Type); };
  auto Both = [&](Register A, Register B) {
    return arithmetic(Opcode::And, BoolType, A, B);
  };
  Register Position =
      castTo(SizeType, arithmetic(Opcode::And, Int32Type, Result, Number(63)));
  Register IsListed = castTo(
      BoolType, arithmetic(Opcode::And, SizeType,
                           arithmetic(Opcode::ShiftRight, SizeType,
                                      constant(Letters, SizeType), Position),
                           constant(1, SizeType)));
  Register IsLetter =
      arithmetic(Opcode::Equal, BoolType,
                 arithmetic(Opcode::And, Int32Type, Result, Number(~63)),
                 Number(FirstLetter));
  Register HasArguments =
      arithmetic(Opcode::Less, BoolType, Number(1), value(Use.Arguments[0]));
  Register IsOver = arithmetic(Opcode::Equal, BoolType, Result, Number(-1));
  Register CanBeChosen =
      arithmetic(Opcode::Or, BoolType, IsOver,
                 Both(HasArguments, Both(IsLetter, IsListed)));

  Register Slot = temporaryHolding(Result, Int32Type);
  emitIf(
      arithmetic(Opcode::Equal, BoolType, CanBeChosen, constant(0, BoolType)),
      [&] {
        storeAt(Slot, Int32Type,
                lost(Int32Type,
                     "an option that is not in getopt's list of letters"));
      });
  return loadAt(Slot, Int32Type);
}

std::optional<Register> FunctionLowering::lowerInput(const LibraryUse &Use) {
  auto NewInput = [&](Registers From = {}) {
    Register Result =
        emit({.Op = Opcode::Input,
              .Type = typeOf(Use.Whole.getType()),
              .Operands = From,
              .IsReadOnly = Use.Row.Meaning == Model::Environment});
    nameAfter(Use.Whole);
    return Result;
  };
  auto AtMost = [&](Register Count, int64_t Most) {
    Register NotBelowEof =
        arithmetic(Opcode::Max, Int32Type, Count, constant(-1, Int32Type));
    return arithmetic(Opcode::Min, Int32Type, NotBelowEof,
                      constant(Most, Int32Type));
  };
  ArrayRef<const Expr *> Arguments = Use.Arguments;
  StringRef Name = Use.Callee.getIdentifier() ? Use.Callee.getName() : "";
  switch (Use.Row.Meaning) {
  case Model::Environment:
    return NewInput({value(Arguments[0])});
  case Model::OpenFile: {
    std::string Mode = Arguments[1]->tryEvaluateString(Context).value_or("w");
    Register File =
        emit({.Op = Opcode::OpenFile,
              .Operands = {value(Arguments[0])},
              .IsReadOnly = Mode.find_first_of("wa+") == std::string::npos});
    nameAfter(Use.Whole);
    return File;
  }
  case Model::NewInput:
    if (Name.starts_with("getopt"))
      return lowerGetopt(Use);
    // A file can always go on, but it has not ended if a read was complete.
    if (Name == "feof" && !(Parents && isNegated(Use.Whole, *Parents)))
      return lost(Int32Type, "feof()");
    return Name.contains("getc") ? AtMost(NewInput(), UINT8_MAX) : NewInput();
  case Model::Succeeds:
  case Model::Fails:
    // exists(path, error) also writes the error.
    if (Arguments.size() > 1 || !testsFile(cast<CallExpr>(Use.Whole)))
      return std::nullopt;
    // In `while (file >> x)`, the user chooses how long the file is.
    if (Use.Row.Meaning == Model::Succeeds && Parents &&
        isLoopCondition(Use.Whole, *Parents))
      return NewInput();
    return convert(
        arithmetic(Opcode::Equal, BoolType, unknown(BoolType, FromStatus),
                   constant(Use.Row.Meaning == Model::Fails, BoolType)),
        Context.BoolTy, Use.Whole.getType());
  case Model::Scan: {
    Registers From;
    if (Name == "sscanf")
      From.push_back(value(Arguments[0]));
    ArrayRef<const Expr *> Targets =
        Arguments.drop_front(Name == "scanf" ? 1 : 2);
    if (!scansAnyValue(**std::prev(Targets.begin())))
      From.push_back(lost(AddressType, "this format"));
    for (const Expr *Target : Targets)
      if (Target->getType()->isPointerType())
        readInput(value(Target), Target->getType()->getPointeeType(), *Target,
                  From);
    return AtMost(NewInput(From), Targets.size());
  }
  case Model::ReadBytes: {
    // A line counts as input text only if it is all that its buffer holds.
    if (Name != "fread") {
      Registers From;
      if (Expr::EvalResult Room; Arguments[1]->EvaluateAsInt(Room, Context) &&
                                 Room.Val.getInt() < BytesForAnyInt)
        From.push_back(lost(AddressType, "so short a line"));
      readInput(value(Arguments[0]), Context.CharTy, *Arguments[0], From);
      return NewInput();
    }
    readBytes(*Arguments[0], Arguments.slice(1, 2));
    // It reads all that is asked for, unless something goes wrong. Of items
    // with no bytes it reads none.
    Register HasBytes = castTo(SizeType, castTo(BoolType, value(Arguments[1])));
    Register Wanted =
        arithmetic(Opcode::Multiply, SizeType, value(Arguments[2]), HasBytes);
    Register Slot = temporaryHolding(Wanted, SizeType);
    emitIf(unknown(BoolType, FromStatus), [&] {
      storeAt(Slot, SizeType,
              arithmetic(Opcode::Min, SizeType, NewInput(), Wanted));
    });
    return loadAt(Slot, SizeType);
  }
  case Model::OpenText: {
    std::optional<Register> Text =
        Arguments.empty() ? std::nullopt : textOf(*Arguments[0]);
    if (!Text)
      return std::nullopt;
    storeAt(Use.Object, AddressType, *Text);
    return Use.Object;
  }
  default:
    return lowerExtraction(Use);
  }
}

std::optional<Register>
FunctionLowering::lowerExtraction(const LibraryUse &Use) {
  ArrayRef<const Expr *> Arguments = Use.Arguments;
  const auto *Call = cast<CallExpr>(&Use.Whole);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  const Expr *Stream =
      Member ? Member->getImplicitObjectArgument() : Call->getArg(0);
  if (Use.Object == NoIndex)
    Arguments = Arguments.drop_front();
  QualType StreamType = streamOf(*Stream).getType();
  bool ReadsString = isStandard(StreamType, "basic_istringstream") ||
                     isStandard(StreamType, "basic_stringstream");
  bool ReadsBytes = Use.Callee.getNameAsString() == "read";
  if (Arguments.empty() || Arguments[0]->getType()->isFunctionPointerType() ||
      !(ReadsString ? !ReadsBytes : isFileOrStandardInput(streamOf(*Stream))))
    return std::nullopt;
  Registers From;
  if (ReadsString)
    From.push_back(loadAt(value(Stream), AddressType));
  // One word of a string may have to hold the next. A delimiter or a width
  // rules out some texts, and `>>` never gives a space.
  const auto *Earlier = dyn_cast<CallExpr>(Stream->IgnoreParenImpCasts());
  bool IsFree =
      !ReadsString && Arguments.size() == 1 &&
      !Arguments[0]->getType()->isCharType() &&
      !(Earlier && Earlier->getNumArgs() &&
        isStandard(Earlier->getArg(Earlier->getNumArgs() - 1)->getType(),
                   "_Setw"));
  if (ReadsBytes)
    readBytes(*Arguments[0], Arguments.drop_front());
  else
    readInput(value(Arguments[0]),
              Arguments[0]->isGLValue() ? Arguments[0]->getType()
                                        : Context.CharTy,
              *Arguments[0], From, IsFree ? FromConstants : FromLoss);
  return value(Stream);
}
