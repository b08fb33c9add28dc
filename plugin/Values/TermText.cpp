//===- TermText.cpp - Terms as C++ expressions ----------------------------===//

#include "Values/TermText.h"
#include "Values/Floats.h"
#include "Values/OptionVariables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <charconv>

using namespace llvm;
using namespace occupancy;

constexpr unsigned MaxNodesInLimit = 32, MaxNodesForReader = 48;

namespace {
/// From the loosest. Bit operators always get parentheses.
enum Precedence : uint8_t { Loose, Additive, Multiplicative, Primary };

struct Speller {
  /// In parentheses, if it binds less tightly than \p Needed.
  std::string spell(TermId Id, Slack Allowed, Precedence Needed);
  std::string spellChoice(TermId Id, Slack Allowed, Precedence Needed);
  std::string spellUnknown(TermId Id, Slack Allowed, Precedence Needed);
  std::string spellCast(TermId Id, Slack Allowed, Precedence Needed);
  std::string spellOperator(TermId Id, Slack Allowed, Precedence Needed);
  std::optional<std::string> spellRoundedQuotient(TermId Id, Precedence Needed);
  std::string call(StringRef Name, ArrayRef<TermId> Arguments, Slack Allowed);
  std::string fail() {
    HasFailed = true;
    return "...";
  }

  const TermPool &Terms;
  /// Null unless the text is for a reader.
  function_ref<std::string(TermId)> NameOf;
  unsigned NodesLeft;
  TermId Whole = NoIndex;
  TermText Result = {};
  bool HasFailed = false;
  /// The names in the text so far, but for those in other arms of a choice.
  SmallVector<StringRef, 4> Names = {};
};
} // namespace

static std::string parenthesize(std::string Text, Precedence Own,
                                Precedence Needed) {
  return Own < Needed || Own == Loose ? "(" + Text + ")" : std::move(Text);
}

static Slack opposite(Slack Of) {
  return Of == Slack::None     ? Of
         : Of == Slack::Higher ? Slack::Lower
                               : Slack::Higher;
}

static StringRef functionName(MathFunction Function) {
  static constexpr StringLiteral Names[] = {
      "",     "ceil", "floor",       "trunc",       "round",   "rint", "sqrt",
      "cbrt", "log",  "log2",        "log10",       "exp",     "exp2", "pow",
      "fmod", "abs",  "countl_zero", "countr_zero", "popcount"};
  static_assert(std::size(Names) == size_t(MathFunction::CountOnes) + 1);
  return Names[size_t(Function)];
}

std::string Speller::call(StringRef Name, ArrayRef<TermId> Arguments,
                          Slack Allowed) {
  SmallVector<std::string, 2> Parts;
  for (TermId Argument : Arguments)
    Parts.push_back(spell(Argument, Allowed, Additive));
  return Name.str() + "(" + join(Parts, ", ") + ")";
}

std::string Speller::spellChoice(TermId Id, Slack Allowed, Precedence Needed) {
  // Paths that meet again and again leave choices of the same few values.
  SmallSetVector<TermId, 8> Seen;
  SmallVector<TermId, 4> Arms;
  Seen.insert(Id);
  for (size_t Next = 0; Next != Seen.size() && Arms.size() <= NodesLeft; ++Next)
    if (Terms.is(Seen[Next], Leaf::Kind::Choice))
      Seen.insert_range(Terms.operandsOf(Seen[Next]));
    else
      Arms.push_back(Seen[Next]);
  if (Arms.size() > NodesLeft)
    return fail();
  // `width` stands for its default too, if a loop over options sets it.
  for (TermId One : Seen)
    if (!NameOf && addsDefaultToOption(Terms, One))
      erase(Arms, Terms[One].A);
  // No input meets `min(n, 0) >= 1`.
  if (Id == Whole && Allowed == Slack::Lower && any_of(Arms, [&](TermId Arm) {
        return Terms.isConstant(Arm) && Terms.number(Arm) < 1;
      }))
    return fail();
  if (Arms.size() == 1)
    return spell(Arms[0], Allowed, Needed);
  // Two paths may each have read an input into the same variable.
  std::vector<std::string> Spellings;
  SmallVector<StringRef, 4> Before = Names, After;
  for (TermId Arm : Arms) {
    if (std::string One = spell(Arm, Allowed, Additive);
        !is_contained(Spellings, One))
      Spellings.push_back(std::move(One));
    append_range(After, ArrayRef(Names).drop_front(Before.size()));
    Names = Before;
  }
  append_range(Names, After);
  if (NameOf && Spellings.size() > 1)
    return "either(" + join(Spellings, ", ") + ")";
  bool IsOneVariable = Spellings.size() == 1 && all_of(Arms, [&](TermId Arm) {
                         return Terms.isInput(Terms.withoutCasts(Arm));
                       });
  Result.IsExact &= IsOneVariable;
  if (!NameOf && Allowed == Slack::None && !IsOneVariable)
    return fail();
  std::string Text = Spellings[0];
  if (Spellings.size() == 1 && Needed > Additive &&
      StringRef(Text).contains(' '))
    return "(" + Text + ")";
  for (const std::string &One : drop_begin(Spellings))
    Text = formatv("{0}({1}, {2})", Allowed == Slack::Higher ? "max" : "min",
                   Text, One);
  return Text;
}

std::string Speller::spellUnknown(TermId Id, Slack Allowed, Precedence Needed) {
  const Leaf &Unknown = Terms.leaf(Id);
  if (Unknown.Is == Leaf::Kind::Choice)
    return spellChoice(Id, Allowed, Needed);
  if (NameOf)
    return NameOf(Id);
  StringRef Name = Terms.nameInLimits(Id);
  // In `row.end - row.end`, a loop has read two values by one name.
  if (Name.empty() || (Result.Inputs.insert(Id) && is_contained(Names, Name)))
    return fail();
  Names.push_back(Name);
  return Name.str();
}

/// `int(ceil(double(a) / b))` is `(a + b - 1) / b`.
std::optional<std::string> Speller::spellRoundedQuotient(TermId Id,
                                                         Precedence Needed) {
  auto WithoutFloatCasts = [&](TermId Of) {
    while (Terms[Of].Op == Opcode::Cast && Terms[Of].Type.IsFloat)
      Of = Terms[Of].A;
    return Of;
  };
  const Term &Rounded = Terms[WithoutFloatCasts(Terms[Id].A)];
  if (Rounded.Op != Opcode::Math ||
      MathFunction(Rounded.Immediate) != MathFunction::Ceil)
    return std::nullopt;
  const Term &Quotient = Terms[WithoutFloatCasts(Rounded.A)];
  if (Quotient.Op != Opcode::Divide || !Quotient.Type.IsFloat)
    return std::nullopt;
  TermId A = WithoutFloatCasts(Quotient.A), B = WithoutFloatCasts(Quotient.B);
  if (Terms[A].Type.IsFloat || Terms[B].Type.IsFloat)
    return std::nullopt;
  // A float rounds large numbers.
  Result.IsExact &= Quotient.Type == DoubleType;
  return parenthesize(formatv("({0} + {1} - 1) / {1}",
                              spell(A, Slack::None, Additive),
                              spell(B, Slack::None, Primary)),
                      Multiplicative, Needed);
}

std::string Speller::spellCast(TermId Id, Slack Allowed, Precedence Needed) {
  const Term &T = Terms[Id];
  ScalarType From = Terms[T.A].Type, To = T.Type;
  if (To.IsFloat)
    return call(To == DoubleType ? "double" : "float", T.A, Allowed);
  if (From.IsFloat) {
    std::optional<std::string> Quotient =
        NameOf ? std::nullopt : spellRoundedQuotient(Id, Needed);
    return Quotient ? *Quotient : call("long", T.A, Allowed);
  }
  if (To.Bits >= 32 || Range::of(To).contains(Range::of(From)))
    return spell(T.A, Allowed, Needed);
  return call(
      formatv("{0}int{1}_t", To.IsSigned ? "" : "u", unsigned(To.Bits)).str(),
      T.A, Slack::None);
}

/// Whether \p Id may be below zero although its unknowns, being sizes, are not.
static bool mayBeNegative(const TermPool &Terms, TermId Id) {
  auto RangeOf = [&](auto &Self, TermId Of) -> Range {
    Range Values = Terms.evaluate(
        Of, true, [&](TermId Operand, bool) { return Self(Self, Operand); });
    if (Terms[Of].Op == Opcode::Unknown && Values.Max >= 1)
      Values.Min = std::max<Wide>(Values.Min, 1);
    return Values;
  };
  return !Terms[Id].Type.IsFloat && RangeOf(RangeOf, Id).Min < 0;
}

std::string Speller::spellOperator(TermId Id, Slack Allowed,
                                   Precedence Needed) {
  const Term &T = Terms[Id];
  auto Infix = [&](StringRef Sign, Precedence Own, Slack Left, Slack Right) {
    std::string A = spell(T.A, Left, Own == Loose ? Primary : Own);
    std::string B =
        spell(T.B, Right, Own == Additive ? Multiplicative : Primary);
    return parenthesize(A + " " + Sign.str() + " " + B, Own, Needed);
  };
  // `255 / (257 - x)` rises with x only until the divisor changes its sign.
  if ((T.Op == Opcode::Multiply || T.Op == Opcode::Divide) &&
      (mayBeNegative(Terms, T.B) ||
       (!Terms.isConstant(T.B) && mayBeNegative(Terms, T.A))))
    Allowed = Slack::None;
  switch (T.Op) {
  case Opcode::Add:
    return Infix("+", Additive, Allowed, Allowed);
  case Opcode::Subtract:
    return Infix("-", Additive, Allowed, opposite(Allowed));
  case Opcode::Multiply:
    return Infix("*", Multiplicative, Allowed, Allowed);
  case Opcode::Divide:
    return Infix("/", Multiplicative, Allowed, opposite(Allowed));
  case Opcode::Remainder:
    return Infix("%", Multiplicative, Slack::None, Slack::None);
  case Opcode::ShiftLeft:
    return Infix("<<", Loose, Allowed, Allowed);
  case Opcode::ShiftRight:
    return Infix(">>", Loose, Allowed, opposite(Allowed));
  case Opcode::Min:
  case Opcode::Max:
    return call(T.Op == Opcode::Min ? "min" : "max", {T.A, T.B}, Allowed);
  case Opcode::Math: {
    auto Function = MathFunction(T.Immediate);
    bool TakesTwo =
        Function == MathFunction::Power || Function == MathFunction::Modulo;
    return call(functionName(Function),
                ArrayRef({T.A, T.B}).take_front(1 + TakesTwo),
                Function < MathFunction::Power ? Allowed : Slack::None);
  }
  default:
    return Infix(T.Op == Opcode::And     ? "&"
                 : T.Op == Opcode::Or    ? "|"
                 : T.Op == Opcode::Xor   ? "^"
                 : T.Op == Opcode::Equal ? "=="
                                         : "<",
                 Loose, Slack::None, Slack::None);
  }
}

/// The shortest literal that has this very value.
static std::string spellFloat(double Number, ScalarType Type) {
  bool IsSingle = Type.Bits == 32;
  std::array<char, 32> Digits;
  std::string Text(
      Digits.data(),
      IsSingle ? std::to_chars(Digits.begin(), Digits.end(), float(Number)).ptr
               : std::to_chars(Digits.begin(), Digits.end(), Number).ptr);
  return Text + (Text.find_first_of(".e") == std::string::npos ? ".0" : "") +
         (IsSingle ? "f" : "");
}

std::string Speller::spell(TermId Id, Slack Allowed, Precedence Needed) {
  const Term &T = Terms[Id];
  if (T.Op == Opcode::Constant)
    return T.Type.IsFloat
               ? spellFloat(decodeFloat(Terms.number(Id), T.Type), T.Type)
               : toString(Terms.number(Id));
  if (NodesLeft == 0)
    return fail();
  NodesLeft -= T.Op != Opcode::Cast;
  if (T.Op == Opcode::Unknown)
    return spellUnknown(Id, Allowed, Needed);
  if (T.Op == Opcode::Cast)
    return spellCast(Id, Allowed, Needed);
  return isArithmetic(T.Op) ? spellOperator(Id, Allowed, Needed) : fail();
}

std::optional<TermText> occupancy::spellTerm(const TermPool &Terms, TermId Id,
                                             Slack Allowed, bool IsFactor) {
  Speller Run{Terms, nullptr, MaxNodesInLimit, Terms.withoutCasts(Id)};
  Run.Result.Text = Run.spell(Id, Allowed, IsFactor ? Primary : Additive);
  return Run.HasFailed ? std::nullopt : std::optional(std::move(Run.Result));
}

std::string occupancy::describeTerm(const TermPool &Terms, TermId Id,
                                    function_ref<std::string(TermId)> NameOf) {
  return Speller{Terms, NameOf, MaxNodesForReader}.spell(Id, Slack::None,
                                                         Additive);
}
