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

constexpr StringRef InstructionSetMacros[] = {
    "__SSE3__",     "__SSSE3__",        "__SSE4_1__", "__SSE4_2__",
    "__AVX__",      "__AVX2__",         "__FMA__",    "__AVX512F__",
    "__AVX512BW__", "__ARM_FEATURE_SVE"};

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

namespace {
/// A condition's value under each compiler, where it is known.
struct Outcome {
  std::optional<bool> Clang, Real;
  bool AsksForCompiler = false;

  bool differs() const { return AsksForCompiler && (!Clang || Clang != Real); }
};
} // namespace

/// Whether Clang answers for itself in any file: with a built-in query, or
/// through a library's header that has seen Clang's macros.
static bool alwaysDescribesClang(StringRef Name) {
  static constexpr StringRef Prefixes[] = {"__has_builtin",
                                           "__has_constexpr_builtin",
                                           "__has_feature",
                                           "__has_extension",
                                           "__has_warning",
                                           "__has_attribute",
                                           "__has_c_attribute",
                                           "__has_cpp_attribute",
                                           "__is_identifier",
                                           "_CCCL_COMPILER",
                                           "_CCCL_CUDA_COMPILER",
                                           "_CCCL_CUDACC",
                                           "_LIBCUDACXX_COMPILER",
                                           "CUB_HOST_COMPILER",
                                           "CUB_DEVICE_COMPILER",
                                           "THRUST_HOST_COMPILER",
                                           "THRUST_DEVICE_COMPILER",
                                           "BOOST_CLANG",
                                           "BOOST_GCC",
                                           "BOOST_COMP_",
                                           "EIGEN_COMP_",
                                           "EIGEN_GNUC_"};
  return any_of(Prefixes,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

static Outcome valueOfMacro(StringRef Name, const MacroReading &Macros) {
  if (Macros.Dependent.contains(Name) || alwaysDescribesClang(Name))
    return {{}, {}, true};
  if (auto Found = Macros.Predefined.find(Name);
      Found != Macros.Predefined.end()) {
    auto [InClang, InReal] = Found->second;
    return Macros.SeesRealMacros ? Outcome{InReal, InReal}
                                 : Outcome{InClang, InReal, true};
  }
  // The C library's test of __GNUC__, which is read where it is used.
  if (Name == "__GNUC_PREREQ")
    return {{}, {}, !Macros.SeesRealMacros};
  return StringSwitch<Outcome>(Name)
      .Case("__GNUC__", {true, true})
      .Case("__CUDACC__", {Macros.IsCuda, Macros.IsCuda})
      .Cases({"__CUDA_ARCH__", "__CUDACC_RTC__", "__HIP__", "__HIPCC__",
              "_MSC_VER"},
             {false, false})
      .Default({});
}

static bool mentionsCompiler(StringRef Text, const MacroReading &Macros) {
  while (!(Text = Text.drop_until(isWordCharacter)).empty()) {
    StringRef Word = Text.take_while(isWordCharacter);
    if (valueOfMacro(Word, Macros).AsksForCompiler)
      return true;
    Text = Text.drop_front(Word.size());
  }
  return false;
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

static Outcome evaluate(StringRef Text, const MacroReading &Macros) {
  Text = Text.trim(" \t\r\n\\");
  for (auto [Operator, Decisive] : {std::pair("||", true), {"&&", false}}) {
    size_t At = findOutsideParentheses(Text, Operator);
    if (At == StringRef::npos)
      continue;
    Outcome A = evaluate(Text.take_front(At), Macros);
    Outcome B = evaluate(Text.drop_front(At + 2), Macros);
    auto Join = [Decisive = Decisive](std::optional<bool> X,
                                      std::optional<bool> Y) {
      return X == Decisive || Y == !Decisive ? X : Y == Decisive || X ? Y : X;
    };
    return {Join(A.Clang, B.Clang), Join(A.Real, B.Real),
            A.differs() || B.differs()};
  }
  if (Text.consume_front("!")) {
    Outcome A = evaluate(Text, Macros);
    auto Not = [](std::optional<bool> X) { return X ? !*X : X; };
    return {Not(A.Clang), Not(A.Real), A.AsksForCompiler};
  }
  if (Text.starts_with("(") &&
      findOutsideParentheses(Text, ")") == Text.size() - 1)
    return evaluate(Text.drop_front().drop_back(), Macros);

  Text.consume_front("defined");
  if (StringRef Name = Text.trim(" \t()"); all_of(Name, isWordCharacter))
    return valueOfMacro(Name, Macros);
  return {{}, {}, mentionsCompiler(Text, Macros)};
}

static StringRef withoutComment(StringRef Line) {
  return Line.split("//").first.split("/*").first;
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
occupancy::findDivergentRegions(StringRef Text, const MacroReading &Macros) {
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
          evaluate(withoutComment(Argument), Macros).differs()) {
        DivergentDepth = Depth;
        Regions.push_back({Offset, unsigned(Text.size())});
      } else if (Directive == "pragma" && Argument.starts_with("GCC target")) {
        // GCC may then define these, and Clang does not.
        Macros.Dependent.insert_range(InstructionSetMacros);
      } else if (Directive == "define") {
        // #define GCC_VERSION (__GNUC__ * 100 + __GNUC_MINOR__)
        StringRef Name = Argument.take_while(isWordCharacter);
        if (mentionsCompiler(withoutComment(Argument.drop_front(Name.size())),
                             Macros))
          Macros.Dependent.insert(Name);
      }
    } else if (Directive == "define") {
      Macros.Dependent.insert(Argument.take_while(isWordCharacter));
    } else if (Directive == "endif" && Depth == DivergentDepth) {
      Regions.back().End = Offset;
      DivergentDepth = 0;
    }
    Depth -= Directive == "endif" && Depth;
  }
  return Regions;
}
