//===- Suppressions.cpp - occupancy-guard: comments -----------------------===//

#include "Launches/Suppressions.h"
#include "Launches/RawTokens.h"
#include "Record/Fields.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace occupancy;
using llvm::createStringError;

static constexpr llvm::StringLiteral Marker = "occupancy-guard:";

/// Whether \p Text, which follows 'ignore', gives a reason and not checks.
static bool isReason(StringRef Text) {
  StringRef Word = Text.ltrim("( \t").take_while(
      [](char C) { return llvm::isAlpha(C) || C == '-'; });
  return !Text.starts_with("(") && !parseEnum<Check>(Word);
}

llvm::Error occupancy::parseSuppression(StringRef Text, Suppression &Into) {
  StringRef Verb = Text.ltrim().take_while(llvm::isAlpha);
  StringRef Rest = Text.ltrim().drop_front(Verb.size());
  if (Verb == "ignore" && isReason(Rest)) {
    Into.IgnoredChecks = ~0u;
    return llvm::Error::success();
  }
  Rest = Rest.ltrim();
  if ((Verb != "ignore" && Verb != "only") || !Rest.consume_front("(") ||
      !Rest.contains(')'))
    return createStringError("expected 'ignore', 'ignore(<checks>)' or "
                             "'only(<architectures>)'");

  for (StringRef Item : llvm::split(Rest.split(')').first, ',')) {
    Item = Item.trim();
    if (Verb == "ignore") {
      std::optional<Check> Id = parseEnum<Check>(Item);
      if (!Id)
        return createStringError("there is no check '" + Item + "'");
      Into.IgnoredChecks |= 1u << unsigned(*Id);
      continue;
    }
    bool AndNewer = Item.consume_back("+");
    Expected<Arch> Gpu = Arch::parse(Item);
    if (!Gpu)
      return Gpu.takeError();
    Into.OnlyOn.push_back({Gpu->Sm, AndNewer ? ~0u : Gpu->Sm});
  }
  return llvm::Error::success();
}

const SuppressionComments::FileComments &
SuppressionComments::commentsIn(FileID File) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [Entry, IsNew] = Files.try_emplace(File);
  FileComments &Comments = Entry->second;
  if (!IsNew || !Sources.getBufferData(File).contains(Marker))
    return Comments;

  unsigned LastCodeLine = 0;
  auto Visit = [&](const Token &T, StringRef Text) {
    unsigned Line = Sources.getSpellingLineNumber(T.getLocation());
    if (T.isNot(tok::comment)) {
      Comments.CommentOnlyLines.erase(LastCodeLine = Line);
      return true;
    }
    for (StringRef Part : llvm::split(Text, '\n')) {
      if (Line != LastCodeLine)
        Comments.CommentOnlyLines.insert(Line);
      // Prose that mentions the marker is not a suppression.
      Part = Part.ltrim("/*!< \t");
      Suppression Parsed;
      if (Part.consume_front(Marker)) {
        if (llvm::Error Failure = parseSuppression(Part, Parsed))
          OnError(T.getLocation(), std::move(Failure));
        else
          Comments.ByLine.emplace(Line, Parsed);
      }
      ++Line;
    }
    return true;
  };
  forEachRawToken(Context, Sources.getLocForStartOfFile(File), Visit);
  return Comments;
}

void SuppressionComments::collect(SourceRange Range, Suppression &Into) {
  const SourceManager &Sources = Context.getSourceManager();
  FileID File = Sources.getFileID(Range.getBegin());
  if (!Sources.getFileEntryForID(File))
    return;
  const FileComments &Comments = commentsIn(File);
  if (Comments.ByLine.empty())
    return;
  unsigned First = Sources.getSpellingLineNumber(Range.getBegin());
  unsigned Last = First;
  if (Sources.getFileID(Range.getEnd()) == File)
    Last = std::max(Last, Sources.getSpellingLineNumber(Range.getEnd()));
  while (Comments.CommentOnlyLines.count(First - 1))
    --First;
  for (const auto &[Line, Found] :
       llvm::make_range(Comments.ByLine.lower_bound(First),
                        Comments.ByLine.upper_bound(Last))) {
    Into.IgnoredChecks |= Found.IgnoredChecks;
    llvm::append_range(Into.OnlyOn, Found.OnlyOn);
  }
}
