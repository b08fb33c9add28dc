//===- FatBinary.cpp - The images in a fat binary -------------------------===//
//
// The format is undocumented. This layout is what CUDA 12 and 13 write.
//
//===----------------------------------------------------------------------===//

#include "Resources/FatBinary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include <lz4.h>

using namespace llvm;
using namespace llvm::support;

namespace occupancy {
namespace {

struct FileHeader {
  ulittle32_t Magic;
  ulittle16_t Version, HeaderBytes;
  ulittle64_t EntryBytes;
};

struct EntryHeader {
  ulittle16_t Kind, Version;
  ulittle32_t HeaderBytes;
  ulittle64_t PaddedBytes;
  ulittle32_t CompressedBytes;
  /// Where in this header a Span of options is; zero if there is none.
  ulittle32_t OptionsSpan;
  ulittle32_t CodeVersion, Sm, NameOffset, NameBytes;
  ulittle64_t Flags, Reserved, DecompressedBytes;
};

struct Span {
  ulittle32_t Offset, Bytes;
};

enum EntryKind { PtxEntry = 1, CubinEntry = 2, LtoEntry = 8 };

enum EntryFlag {
  Lz4Flag = 0x2000,
  ZstdFlag = 0x8000,
  SpecificFlag = 0x100000,
  FamilyFlag = 0x200000
};

} // namespace

template <typename T> static const T *viewAs(StringRef Bytes) {
  static_assert(alignof(T) == 1);
  return Bytes.size() < sizeof(T) ? nullptr
                                  : reinterpret_cast<const T *>(Bytes.data());
}

static Error corrupt(const Twine &Cause) {
  return createStringError("corrupt fat binary: " + Cause);
}

static Error decompress(Compression Method, StringRef From,
                        MutableArrayRef<char> To) {
  size_t Written = To.size();
  if (Method == Compression::Lz4)
    Written =
        LZ4_decompress_safe(From.data(), To.data(), From.size(), To.size());
  else if (Error E = compression::zstd::decompress(
               arrayRefFromStringRef(From),
               reinterpret_cast<uint8_t *>(To.data()), Written))
    return corrupt("an image does not decompress: " + toString(std::move(E)));
  if (Written != To.size())
    return corrupt("an image does not decompress to its stated size");
  return Error::success();
}

Expected<StringRef> Image::contents(SmallVectorImpl<char> &Scratch) const {
  StringRef Bytes = Stored;
  if (Method != Compression::None) {
    if (std::max<uint64_t>(DecompressedBytes, Stored.size()) > MaxImageBytes)
      return createStringError("an image of " + Twine(DecompressedBytes) +
                               " bytes is over the limit of 2 GiB");
    // Growing copies the elements, so have none.
    Scratch.clear();
    Scratch.resize_for_overwrite(DecompressedBytes);
    if (Error E = decompress(Method, Stored, Scratch))
      return E;
    Bytes = StringRef(Scratch.data(), Scratch.size());
  }
  return Kind == ImageKind::Ptx ? Bytes.rtrim('\0') : Bytes;
}

static ImageKind imageKind(unsigned Kind) {
  switch (Kind) {
  case PtxEntry:
    return ImageKind::Ptx;
  case CubinEntry:
    return ImageKind::Cubin;
  case LtoEntry:
    return ImageKind::Lto;
  default:
    return ImageKind::Unknown;
  }
}

static Expected<Image> consumeEntry(StringRef &Entries) {
  const auto *Entry = viewAs<EntryHeader>(Entries);
  if (!Entry || Entry->HeaderBytes < sizeof(EntryHeader) ||
      Entry->HeaderBytes > Entries.size() ||
      Entry->PaddedBytes > Entries.size() - Entry->HeaderBytes)
    return corrupt("an image runs past its end");
  StringRef Header = Entries.take_front(Entry->HeaderBytes);

  Image Code;
  Code.Kind = imageKind(Entry->Kind);
  Code.Target.Sm = Entry->Sm;
  if (Entry->Flags & SpecificFlag)
    Code.Target.Kind = Arch::Variant::Specific;
  else if (Entry->Flags & FamilyFlag)
    Code.Target.Kind = Arch::Variant::Family;

  Code.Stored = Entries.substr(Header.size(), Entry->PaddedBytes);
  Entries = Entries.drop_front(Header.size() + Code.Stored.size());
  if (Entry->Flags & (Lz4Flag | ZstdFlag)) {
    Code.Method = Entry->Flags & Lz4Flag ? Compression::Lz4 : Compression::Zstd;
    Code.Stored = Code.Stored.take_front(Entry->CompressedBytes);
    Code.DecompressedBytes = Entry->DecompressedBytes;
  }
  if (Code.Kind == ImageKind::Ptx && Entry->OptionsSpan)
    if (const auto *Options = viewAs<Span>(Header.substr(Entry->OptionsSpan)))
      Code.Options = Header.substr(Options->Offset, Options->Bytes).rtrim('\0');
  return Code;
}

bool isFatBinary(StringRef Bytes) {
  return Bytes.starts_with("\x50\xed\x55\xba");
}

Expected<FatBinary> consumeFatBinary(StringRef &Bytes) {
  const auto *File = viewAs<FileHeader>(Bytes);
  if (!File || !isFatBinary(Bytes))
    return corrupt("it has no header");
  if (File->HeaderBytes < sizeof(FileHeader) ||
      File->HeaderBytes > Bytes.size() ||
      File->EntryBytes > Bytes.size() - File->HeaderBytes)
    return corrupt("it is cut short");
  StringRef Entries = Bytes.substr(File->HeaderBytes, File->EntryBytes);
  Bytes = Bytes.drop_front(File->HeaderBytes + Entries.size()).ltrim('\0');

  FatBinary Result;
  while (!Entries.empty())
    if (Error E = consumeEntry(Entries).moveInto(Result.Images.emplace_back()))
      return E;
  return Result;
}

} // namespace occupancy
