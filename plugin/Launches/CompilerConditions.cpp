//===- CompilerConditions.cpp - Conditions that tell compilers apart ------===//
//
// This reads text, not preprocessor events, so it sees the branches that Clang
// skipped and the headers that came precompiled.
//
//===----------------------------------------------------------------------===//

#include "Launches/CompilerConditions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

using namespace llvm;
using namespace occupancy;

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

namespace {
/// A condition's value under each compiler, where it is known.
struct Outcome {
  std::optional<bool> Clang, Nvcc;
  bool AsksForCompiler = false;

  bool differs() const { return AsksForCompiler && (!Clang || Clang != Nvcc); }
};
} // namespace

static Outcome valueOfMacro(StringRef Name, const StringSet<> &Dependent) {
  return StringSwitch<Outcome>(Name)
      .Case("__NVCC__", {false, true, true})
      .Case("__CUDA__", {true, false, true})
      .StartsWith("__clang_", {true, false, true})
      .Cases({"__CUDACC__", "__GNUC__"}, {true, true})
      .Cases({"__CUDA_ARCH__", "__CUDACC_RTC__", "__HIP__", "__HIPCC__",
              "_MSC_VER"},
             {false, false})
      .Default({{}, {}, Dependent.contains(Name)});
}

static size_t findOutsideParentheses(StringRef Text, StringRef Operator) {
  int Depth = 0;
  for (size_t At = 0; At != Text.size(); ++At) {
    Depth += (Text[At] == '(') - (Text[At] == ')');
    if (Depth == 0 && Text.drop_front(At).starts_with(Operator))
      return At;
  }
  return StringRef::npos;
}

static Outcome evaluate(StringRef Text, const StringSet<> &Dependent) {
  Text = Text.trim(" \t\r\n\\");
  for (auto [Operator, Decisive] : {std::pair("||", true), {"&&", false}}) {
    size_t At = findOutsideParentheses(Text, Operator);
    if (At == StringRef::npos)
      continue;
    Outcome A = evaluate(Text.take_front(At), Dependent);
    Outcome B = evaluate(Text.drop_front(At + 2), Dependent);
    auto Join = [Decisive = Decisive](std::optional<bool> X,
                                      std::optional<bool> Y) {
      return X == Decisive || Y == !Decisive ? X : Y == Decisive || X ? Y : X;
    };
    return {Join(A.Clang, B.Clang), Join(A.Nvcc, B.Nvcc),
            A.differs() || B.differs()};
  }
  if (Text.consume_front("!")) {
    Outcome A = evaluate(Text, Dependent);
    auto Not = [](std::optional<bool> X) { return X ? !*X : X; };
    return {Not(A.Clang), Not(A.Nvcc), A.AsksForCompiler};
  }
  if (Text.starts_with("(") &&
      findOutsideParentheses(Text, ")") == Text.size() - 1)
    return evaluate(Text.drop_front().drop_back(), Dependent);

  Text.consume_front("defined");
  if (StringRef Name = Text.trim(" \t()"); all_of(Name, isWordCharacter))
    return valueOfMacro(Name, Dependent);
  Outcome Comparison;
  while (!(Text = Text.drop_until(isWordCharacter)).empty()) {
    StringRef Word = Text.take_while(isWordCharacter);
    Comparison.AsksForCompiler |= valueOfMacro(Word, Dependent).AsksForCompiler;
    Text = Text.drop_front(Word.size());
  }
  return Comparison;
}

bool occupancy::differsUnderNvcc(StringRef Condition,
                                 const StringSet<> &Dependent) {
  return evaluate(Condition.split("//").first.split("/*").first, Dependent)
      .differs();
}

/// Takes one line from \p Text, with the lines that a backslash joins to it.
static StringRef takeLogicalLine(StringRef &Text) {
  size_t End = Text.find('\n');
  while (End != StringRef::npos &&
         Text.take_front(End).rtrim('\r').ends_with("\\"))
    End = Text.find('\n', End + 1);
  StringRef Line = Text.take_front(End);
  Text = Text.substr(Line.size() + 1);
  return Line;
}

std::vector<DivergentRegion>
occupancy::findDivergentRegions(StringRef Text, StringSet<> &Dependent) {
  std::vector<DivergentRegion> Regions;
  unsigned Depth = 0, DivergentDepth = 0;
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  while (!Rest.empty()) {
    StringRef Line = takeLogicalLine(Rest).trim();
    unsigned Offset = Line.data() - Text.data();
    if (!Line.consume_front("#")) {
      if (DivergentDepth && !Line.empty() && !Line.starts_with("//") &&
          !Line.starts_with("_Pragma"))
        Regions.back().HasCode = true;
      continue;
    }
    StringRef Directive = Line.ltrim().take_while(isWordCharacter);
    StringRef Argument = Line.ltrim().drop_front(Directive.size()).ltrim();
    Depth += Directive.starts_with("if");
    if (!DivergentDepth) {
      if ((Directive.starts_with("if") || Directive.starts_with("elif")) &&
          differsUnderNvcc(Argument, Dependent)) {
        DivergentDepth = Depth;
        Regions.push_back({Offset, unsigned(Text.size())});
      }
    } else if (Directive == "define") {
      Dependent.insert(Argument.take_while(isWordCharacter));
    } else if (Directive == "endif" && Depth == DivergentDepth) {
      Regions.back().End = Offset;
      DivergentDepth = 0;
    }
    Depth -= Directive == "endif" && Depth;
  }
  return Regions;
}
