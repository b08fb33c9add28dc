// An assertion that NDEBUG turns off still says what a caller may pass.
// RUN: %{verdicts} %s -- -I%{inputs} -DNDEBUG
#include "launches.cuh"
#include <cassert>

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
