//===- Cache.cpp - Answers kept between runs ------------------------------===//

#include "Cache/Cache.h"
#include "Record/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace occupancy {

static std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

static std::string cacheFolder() {
  if (StringRef(environment("OCCUPANCY_GUARD_CACHE")).equals_insensitive("off"))
    return "";
  SmallString<256> Folder(environment("OCCUPANCY_GUARD_CACHE_DIR"));
  if (Folder.empty()) {
    if (!sys::path::cache_directory(Folder))
      return "";
    sys::path::append(Folder, "occupancy-guard");
  }
  sys::path::append(Folder, "answers");
  return sys::fs::make_absolute(Folder) ? "" : std::string(Folder);
}

/// Removes the least recently used files.
static void prune() {
  std::string Size = environment("OCCUPANCY_GUARD_CACHE_SIZE");
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = uint64_t(2) << 30;
  if (auto Chosen = expectedToOptional(parseCachePruningPolicy(
          "cache_size_bytes=" + (Size.empty() ? "0" : Size)));
      Chosen && Chosen->MaxSizeBytes)
    Policy = *Chosen;

  Policy.MaxSizeFiles = 20000;
  Policy.Expiration = std::chrono::days(30);
  Policy.Interval = std::chrono::minutes(1);
  pruneCache(cacheFolder(), Policy);
}

CacheKey::CacheKey(StringRef Kind) {
  static const std::string Tool = utohexstr(fileStamp("/proc/self/exe"));
  add(Kind).add(Tool);
}

CacheKey &CacheKey::add(StringRef Text) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  Hashes.append(reinterpret_cast<const char *>(&Hash), sizeof(Hash));
  return *this;
}

CacheKey &CacheKey::addWords(ArrayRef<std::string> Words) {
  return add(join(Words, StringRef("\0", 1)));
}

CacheKey &CacheKey::addContentsOf(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return add(File ? (*File)->getBuffer() : "");
}

CacheKey &CacheKey::addEnvironment(ArrayRef<StringRef> Names) {
  for (StringRef Name : Names)
    add(environment(Name));
  return *this;
}

std::string CacheKey::digest() const {
  return toHex(CacheKey(*this).add(Hashes).Hashes.substr(Hashes.size()),
               /*LowerCase=*/true);
}

CacheEntry::CacheEntry(const CacheKey &Key) : Path(cacheFolder()) {
  // llvm::pruneCache() removes only files with this prefix.
  if (!Path.empty())
    Path += "/llvmcache-" + Key.digest();
}

std::string CacheEntry::pathBeside(const Twine &Name) const {
  return (Path + "." + Name).str();
}

// An entry is a checksum of the rest, the size of the inputs' snapshot, the
// snapshot, and the stored bytes.
static constexpr size_t NumberBytes = sizeof(uint64_t);

std::optional<std::string> CacheEntry::load() const {
  auto File = MemoryBuffer::getFile(Path);
  if (!File || (*File)->getBufferSize() < 2 * NumberBytes)
    return std::nullopt;
  StringRef Body = (*File)->getBuffer().drop_front(NumberBytes);
  if (support::endian::read64le((*File)->getBufferStart()) != xxh3_64bits(Body))
    return std::nullopt;
  uint64_t SnapshotBytes = support::endian::read64le(Body.data());
  if (!CacheInputs::isCurrent(Body.substr(NumberBytes, SnapshotBytes)))
    return std::nullopt;
  return Body.substr(NumberBytes + SnapshotBytes).str();
}

void CacheEntry::store(StringRef Bytes, const CacheInputs &Inputs) const {
  if (Path.empty() || sys::fs::create_directories(sys::path::parent_path(Path)))
    return;
  std::optional<std::string> Snapshot = Inputs.snapshot();
  if (!Snapshot)
    return;
  std::string File(2 * NumberBytes, '\0');
  File.append(*Snapshot).append(Bytes);
  support::endian::write64le(&File[NumberBytes], Snapshot->size());
  support::endian::write64le(
      File.data(), xxh3_64bits(StringRef(File).drop_front(NumberBytes)));
  consumeError(replaceFile(Path, File));
  prune();
}

} // namespace occupancy
