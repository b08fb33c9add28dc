//===- FatBinary.h - The images in a fat binary -----------------*- C++ -*-===//
//
// A fat binary holds one translation unit's device code, or one device link's,
// as an image per architecture. Reading it touches only the headers: an image
// is decompressed when its contents are asked for.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RESOURCES_FATBINARY_H
#define OCCUPANCY_GUARD_RESOURCES_FATBINARY_H

#include "Gpu/Architecture.h"

namespace occupancy {

/// The largest image, once decompressed. It is also LZ4's own limit.
constexpr uint64_t MaxImageBytes = INT32_MAX;

enum class ImageKind : uint8_t { Cubin, Ptx, Lto, Unknown };
enum class Compression : uint8_t { None, Lz4, Zstd };

/// Points into the bytes that it was read from.
struct Image {
  ImageKind Kind = ImageKind::Cubin;
  Arch Target;
  /// For PTX, the ptxas options that the driver assembles it with.
  llvm::StringRef Options;
  llvm::StringRef Stored;
  Compression Method = Compression::None;
  uint64_t DecompressedBytes = 0;

  /// The cubin or PTX text, which may live in \p Scratch. Other kinds of image
  /// are opaque.
  llvm::Expected<llvm::StringRef>
  contents(llvm::SmallVectorImpl<char> &Scratch) const;
};

struct FatBinary {
  std::vector<Image> Images;
  /// An input of a device link, which decides its kernels' figures.
  bool IsRelocatable = false;
  /// The archive member that holds it, if any.
  std::string Member;
};

bool isFatBinary(llvm::StringRef Bytes);

/// Reads the fat binary at the front of \p Bytes, and drops it and the padding
/// after it from \p Bytes.
llvm::Expected<FatBinary> consumeFatBinary(llvm::StringRef &Bytes);

} // namespace occupancy

#endif
