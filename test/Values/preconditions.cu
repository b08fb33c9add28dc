// An assertion that NDEBUG turns off still says what a caller may pass.
// RUN: %{verdicts} %s -- -I%{inputs} -DNDEBUG
#include "launches.cuh"
#include <cassert>
#include <cstdint>

enum class Format { Unknown, Gray, Color };
struct Image { int channels; };

void convert(Format format) {
  assert(format != Format::Unknown);
  if (format == Format::Unknown) small<<<1, 512>>>(); // want: may-fail
}
void byNumber(int channels) {
  assert(channels == 1 || channels == 3);
  if (channels != 1 && channels != 3) small<<<1, 512>>>(); // want: may-fail
}
void boundedSize(int n) {
  assert(n <= 4096 && n % 2 == 0);
  if (n >= 2) small<<<1, 512>>>(); // want: fails
}
void onlyNotNull(const Image *image) {
  assert(image != nullptr);
  if (image->channels == 5) small<<<1, 512>>>(); // want: fails
}
void otherParameter(int n, int mode) {
  assert(n > 0);
  if (n > 0 && mode == 2) small<<<1, 512>>>(); // want: fails
}
static void withThreads(int threads) {
  assert(threads <= 256);
  small<<<1, threads>>>(); // want: fails
}
void breaksPrecondition() { withThreads(512); }
void keepsLimit(int threads) {
  assert(threads <= 256);
  small<<<1, threads>>>(); // want: unknown "threads <= 256"
}
void boundedRadius(int radius) {
  assert(radius >= 1 && radius < 4);
  if (radius == 3) small<<<1, 512>>>(); // want: fails
  if (radius == 4) small<<<1, 512>>>(); // want: may-fail
}
constexpr int MaxTile = 32;
static void checkTile(int tile) { assert(tile <= MaxTile); }
void boundedByName(int tile) {
  checkTile(tile);
  if (tile == 64) small<<<1, 512>>>(); // want: may-fail
  if (tile > 0) small<<<1, 512>>>(); // want: fails
}
void boundedMember(const Image &image) {
  assert(image.channels <= 4);
  if (image.channels == 4) small<<<1, 512>>>(); // want: fails
  if (image.channels == 8) small<<<1, 512>>>(); // want: may-fail
}
void mayBeNull(const Image *image) {
  assert(!image || image->channels <= 4);
  if (!image) small<<<1, 512>>>(); // want: fails
}
#define DCHECK(c) while (false) assert(c)
#define IMAGE_ASSERT(c) (void)sizeof(c)
#define ALWAYS_ASSERT(c) if (!(c)) abort()
void debugCheck(int head) { DCHECK(head <= MaxTile); if (head == 256) small<<<1, 512>>>(); } // want: may-fail
void ownMacro(int tile) { IMAGE_ASSERT(tile <= 32); if (tile == 64) small<<<1, 512>>>(); } // want: may-fail
void liveMacro(int tile) { ALWAYS_ASSERT(tile <= 2 * MaxTile && tile != 8); if (tile == 64) small<<<1, 512>>>(); } // want: fails
void debugBlock(int group, int rows) {
#ifndef NDEBUG
  bool isSupported = group == 8 || group == 32;
  assert(isSupported);
#endif
  if (group == 64) small<<<1, 512>>>(); // want: may-fail
  if (rows == 64) small<<<1, 512>>>(); // want: fails
}
void debugRejection(int n, int rows, int columns) {
#ifndef NDEBUG
  if (n > 32 || rows <= 0) abort();
#else
  int wide = columns < 8;
#endif
  if (n == 64) small<<<1, 512>>>(); // want: may-fail
  if (n == 32 && rows == 64 && columns == 64) small<<<1, 512>>>(); // want: fails
}
void inOneArm(int n, bool isTiled) {
  if (isTiled) {
    assert(n <= 32);
    if (n == 64) small<<<1, 512>>>(); // want: may-fail
  } else if (n == 64) {
    small<<<1, 512>>>(); // want: fails
  }
}
void noSmallBound(int n, int capacity, bool isLarge, Image image, int channels) {
  assert(n <= capacity && n <= INT32_MAX && n <= 1'000'000 && n <= 1e6 && n <= (1 << 24) && n <= 4 * 1024);
  assert(n <= 32 || isLarge);
  assert(image.channels <= 4);
  if (n == 64 && channels == 8) small<<<1, 512>>>(); // want: fails
}
#define DCHECK_LE(a, b)
void twoArguments(int head) {
  DCHECK_LE(head, 128);
  if (head == 128) small<<<1, 512>>>(); // want: fails
  if (head == 256) small<<<1, 512>>>(); // want: may-fail
}
