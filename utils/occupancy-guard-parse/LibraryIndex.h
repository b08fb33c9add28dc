//===- LibraryIndex.h - What is in precompiled headers ----------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_PARSE_LIBRARYINDEX_H
#define OCCUPANCY_GUARD_PARSE_LIBRARYINDEX_H

#include "Record/Fields.h"
#include "clang/Basic/FileManager.h"

namespace occupancy {

/// The name by which an index knows \p File.
std::string indexedPath(clang::FileEntryRef File,
                        const clang::FileManager &Files);

struct LibraryIndex {
  struct File {
    std::string Path;
    /// Indices in Files.
    std::vector<uint32_t> Includes;

    static void fields(auto &F, auto Field) {
      Field("path", F.Path);
      Field("includes", F.Includes);
    }
  };

  /// The precompiled header and its fileStamp(); empty if none could be made.
  std::string Path;
  uint64_t Stamp = 0;
  /// The headers that were precompiled, as sources spell them, and those that
  /// did not compile together with them.
  std::vector<std::string> Headers, Refused;
  /// The size of the parse that it saves.
  uint64_t Tokens = 0;
  bool UsesCounter = false;

  std::vector<File> Files;
  /// The files that Clang puts before every source.
  std::vector<uint32_t> Roots;
  /// Every name that was looked for in the include folders.
  std::vector<std::string> NamesSought;

  /// Notes which identifiers the text of each of Files has, in order.
  void setIdentifiers(llvm::ArrayRef<llvm::StringRef> Texts);
  /// The files that have the identifier \p Name, and rarely one that has not.
  llvm::SmallVector<uint32_t> filesMentioning(llvm::StringRef Name) const;

  std::string serialize() const;
  static std::optional<LibraryIndex> deserialize(llvm::StringRef Bytes);

  static void fields(auto &I, auto Field) {
    Field("path", I.Path);
    Field("stamp", I.Stamp);
    Field("headers", I.Headers);
    Field("refused", I.Refused);
    Field("tokens", I.Tokens);
    Field("uses_counter", I.UsesCounter);
    Field("files", I.Files);
    Field("roots", I.Roots);
    Field("names_sought", I.NamesSought);
  }

private:
  /// An identifier's hash and a file, sorted. They are too many for JSON.
  std::vector<std::array<uint32_t, 2>> Mentions;
};

} // namespace occupancy

#endif
