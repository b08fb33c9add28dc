//===- LibraryCache.cpp - Precompiled headers that sources share ----------===//

#include "LibraryCache.h"
#include "Precompile.h"
#include "llvm/Support/Duration.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace occupancy;

/// What sources have spent on headers that are not precompiled. Parallel jobs
/// may lose each other's charges, which only delays precompiling.
struct LibraryCache::Debt {
  struct Header {
    std::string Name;
    uint64_t TokensOnce = 0, TokensInAll = 0;

    static void fields(auto &H, auto Field) {
      Field("name", H.Name);
      Field("once", H.TokensOnce);
      Field("all", H.TokensInAll);
    }
  };
  std::vector<Header> Headers;

  static void fields(auto &D, auto Field) { Field("headers", D.Headers); }

  bool paysForExtending(const LibraryIndex &Index) const {
    uint64_t Spent = 0, Price = Index.Tokens;
    for (const Header &H : Headers) {
      Spent += H.TokensInAll;
      Price += H.TokensOnce;
    }
    return !Headers.empty() && Spent >= Price;
  }
};

LibraryCache::LibraryCache(const clang::CompilerInvocation &Invocation)
    : Invocation(Invocation),
      Key(CacheKey("libraries").addWords(Invocation.getCC1CommandLine())),
      IndexEntry(Key), DebtEntry(CacheKey(Key).add("debt")) {
  loadIndex();
}

void LibraryCache::loadIndex() {
  Index = LibraryIndex::deserialize(IndexEntry.load().value_or(""))
              .value_or(LibraryIndex());
  if (fileStamp(Index.Path) != Index.Stamp)
    Index = {};
}

bool LibraryCache::hasTried(StringRef Header) const {
  return is_contained(Index.Headers, Header) ||
         is_contained(Index.Refused, Header);
}

LibraryCache::Debt LibraryCache::loadDebt() const {
  Debt Owed;
  DebtEntry.loadValue(Owed);
  erase_if(Owed.Headers, [&](auto &H) { return hasTried(H.Name); });
  return Owed;
}

void LibraryCache::charge(ArrayRef<LibraryUse> Uses) {
  // Headers may have been precompiled meanwhile; loadDebt() drops those.
  if (all_of(Uses, [&](auto &Use) { return hasTried(Use.Header); }))
    return;
  Debt Owed = loadDebt();
  for (const LibraryUse &Use : Uses) {
    auto H = std::ranges::find(Owed.Headers, Use.Header, &Debt::Header::Name);
    if (H == Owed.Headers.end())
      H = Owed.Headers.insert(H, {Use.Header});
    H->TokensOnce = std::max(H->TokensOnce, Use.Tokens);
    H->TokensInAll += Use.Tokens;
  }
  DebtEntry.storeValue(Owed);
}

void LibraryCache::update(IntrusiveRefCntPtr<vfs::FileSystem> FS) {
  if (!loadDebt().paysForExtending(Index))
    return;
  std::error_code Code;
  raw_fd_ostream LockFile(IndexEntry.pathBeside("lock"), Code);
  auto Lock = Code ? std::nullopt
                   : expectedToOptional(
                         LockFile.tryLockFor(std::chrono::milliseconds(0)));
  if (!Lock)
    return;
  loadIndex();
  Debt Owed = loadDebt();
  if (!Owed.paysForExtending(Index))
    return;
  // Whatever goes wrong from here, the next attempt must be paid for anew.
  DebtEntry.storeValue(Debt());

  std::vector<std::string> Headers = Index.Headers;
  for (const Debt::Header &H : Owed.Headers)
    Headers.push_back(H.Name);
  // Under a new name, so that no job can pair it with the old index.
  std::string Path =
      IndexEntry.pathBeside(Twine(sys::Process::GetRandomNumber()) + ".pch");
  CacheInputs Inputs;
  auto Made =
      expectedToOptional(precompile(Invocation, FS, Headers, Path, Inputs));
  if (!Made)
    return;
  if (*Made) {
    sys::fs::remove(Index.Path);
    (*Made)->Refused = Index.Refused;
    Index = std::move(**Made);
  } else {
    append_range(Index.Refused, drop_begin(Headers, Index.Headers.size()));
  }
  IndexEntry.store(Index.serialize(), Inputs);
}
