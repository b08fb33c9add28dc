//===- RawTokens.h - A file's tokens as written -----------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_RAWTOKENS_H
#define OCCUPANCY_GUARD_LAUNCHES_RAWTOKENS_H

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace occupancy {

/// Passes each token and comment from the file location \p From on, with its
/// text, to \p Visit, until that returns false.
inline void forEachRawToken(
    const clang::ASTContext &Context, clang::SourceLocation From,
    llvm::function_ref<bool(const clang::Token &, llvm::StringRef)> Visit) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(From);
  llvm::StringRef Text = Sources.getBufferData(File);
  clang::Lexer Lexer(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
                     Text.begin(), Text.begin() + Offset, Text.end());
  Lexer.SetCommentRetentionState(true);
  clang::Token Token;
  do
    Lexer.LexFromRawLexer(Token);
  while (Token.isNot(clang::tok::eof) &&
         Visit(Token, Text.substr(Sources.getFileOffset(Token.getLocation()),
                                  Token.getLength())));
}

} // namespace occupancy

#endif
