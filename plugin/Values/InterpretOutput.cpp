//===- InterpretOutput.cpp - Messages, and results that are printed -------===//
//
// After a refused launch, "launch failed" only reports it. "Falling back", a
// computed number or a bare "no" may show that the program can do without it.
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Interpreter.h"
#include "Values/UsualSizes.h"

using namespace llvm;
using namespace occupancy;
using Kind = HostWork::Kind;

bool Interpreter::isLiteral(TermId Id) const {
  const Term &T = Terms[Id];
  return T.Op == Opcode::TextAddress ||
         (T.Op == Opcode::GlobalAddress &&
          P.Globals[T.Immediate].Name == LongTextName);
}

/// Whatever their names, `complain(status)`, `strcpy(text, "no launch")` and
/// `error.what()` only tell of the failure.
bool Interpreter::isMessage(const Instruction &I, uint32_t Callee, State &S) {
  if (Callee == NoIndex && nameOf(I.Name).ends_with("what()"))
    return true;
  bool IsContained = Callee != NoIndex && P.Functions[Callee].CallEffects ==
                                              Function::Effects::Contained;
  return any_of(I.arguments(), [&](Register R) {
    TermId Id = read(S, R).Id;
    const Term &T = Terms[Id];
    // A handler behind a pointer may do anything with the code.
    return (T.Sources == FromStatus && Callee != NoIndex) ||
           ErrorTexts.contains(Id) || (IsContained && isLiteral(Id));
  });
}

static bool isErrorStream(const Program &P, const TermPool &Terms, TermId Id) {
  const Term &Base = Terms[Terms.pointer(Id).Bounds.Base];
  return Base.Op == Opcode::GlobalAddress
             ? is_contained({"cerr", "clog"}, P.Globals[Base.Immediate].Name)
             : Terms.is(Id, Leaf::Kind::Lost) &&
                   Terms.leaf(Id).Spelling == "stderr";
}

/// `printf("%f", host[0])` may be the program's result. A line number, an error
/// code, an input and anything on stderr are not.
bool Interpreter::printsData(const Instruction &I, State &S) {
  bool HasData = false, HasPlainFormat = false;
  for (Register R : I.arguments()) {
    TermId Id = read(S, R).Id;
    while (Terms[Id].Op == Opcode::Cast)
      Id = Terms[Id].A;
    const Term &T = Terms[Id];
    if (T.Sources & FromStatus || ErrorTexts.contains(Id) ||
        isErrorStream(P, Terms, Id))
      return false;
    // printf("%d", n * (n + 1) / 2), but not printf("%d blocks failed", n / 4).
    HasData |=
        HasPlainFormat && (isUsualSize(Terms, Id) ||
                           (T.Sources == FromInput && isArithmetic(T.Op)));
    HasPlainFormat |= isLiteral(Id) && kindOfText(Id) != Kind::Complaint;
    if (T.Type.IsPointer || !(T.Sources & (FromLoss | FromStorage)) ||
        Terms.isConstant(Id) || Terms.isInput(Id))
      continue;
    // The call that gave a rank counts for itself, and a time is no result.
    bool IsFromCall = Terms.is(Id, Leaf::Kind::Lost) &&
                      (Terms.leaf(Id).Why == Loss::Kind::UndefinedFunction ||
                       Terms.leaf(Id).Name == "count" ||
                       isHousekeeping("", Terms.leaf(Id).Name));
    HasData |= !IsFromCall;
  }
  return HasData;
}

Kind Interpreter::kindOfText(TermId Text) {
  std::optional<StringRef> Message = literalAt(Text);
  // The words of a long message are not kept.
  if (!Message)
    return isLiteral(Text) ? Kind::Complaint : Kind::OtherOutput;
  auto [Entry, IsNew] = KindsOfTexts.try_emplace(Text);
  if (IsNew)
    Entry->second = announcesFallback(*Message) ? Kind::Announcement
                    : complains(*Message)       ? Kind::Complaint
                                                : Kind::OtherOutput;
  return Entry->second;
}

void Interpreter::noteOutput(const Instruction &I, StringRef Callee, State &S) {
  bool Prints = writesOutput(Callee), IsExpected = false;
  for (Register R : I.arguments()) {
    TermId Id = Terms.withoutCasts(read(S, R).Id);
    // printf("supported: %d", cudaGetLastError() == cudaSuccess);
    if (Prints && Terms[Id].Type == BoolType)
      keepStatuses(Id);
    // printf("Expected error: %s", cudaGetErrorString(status));
    if (IsExpected)
      keepStatuses(ErrorTexts.lookup_or(Id, Id));
    IsExpected |= Prints && announcesError(literalAt(Id).value_or(""));
    if (Out.TestedStatuses.empty())
      continue;
    Kind Is = Terms[Id].Sources == FromStatus ||
                      (Prints && ErrorTexts.contains(Id)) ||
                      isErrorStream(P, Terms, Id)
                  ? Kind::Complaint
                  : kindOfText(Id);
    // `puts(ok ? "yes" : "no")` is two outputs.
    std::optional<StringRef> Text = literalAt(Id);
    if (Is == Kind::Complaint)
      noteWork(Is, &I, S.Conditions);
    else if (Text && (Prints || Is == Kind::Announcement))
      noteWork(Is, Text->data(), S.Conditions);
    if (!Callee.contains("put"))
      noteIfSize(Id, S);
    if (Text && announcesFailedTest(*Text) && !IsMuted)
      Out.TestFailures[Stack.front().ContextIndex].push_back(S.Conditions);
  }
}
