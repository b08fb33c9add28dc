// A caller cannot choose what a class keeps to itself, however deep it lies.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <memory>
#include <string>
#include <vector>

struct Shape {
  int channels;
  int rank() const;
};
class Filter {
  float *scratch;
  Shape shape;
  const Shape *shared;
  std::unique_ptr<Shape> owned;
  std::vector<int> extent;
  std::string border;

public:
  Shape open;
  void ifNull(), ifSet(), byField(), byMethod(), byPointer(), byOwner(), bySize(), unlessEmpty();
  void grow(), reserve(), ifEqual(), ifDifferent(), byPublicField(), withLimit();
};
void Filter::ifNull() { if (!scratch) small<<<1, 512>>>(); } // want: may-fail
void Filter::byField() { if (shape.channels > 4) small<<<1, 512>>>(); } // want: may-fail
void Filter::byMethod() { if (shape.rank() == 4) small<<<1, 512>>>(); } // want: may-fail
void Filter::byPointer() { if (shared->channels > 4) small<<<1, 512>>>(); } // want: may-fail
void Filter::byOwner() { if (owned->channels > 4) small<<<1, 512>>>(); } // want: may-fail
void Filter::bySize() { if (extent.size() == 4) small<<<1, 512>>>(); } // want: may-fail
void Filter::ifEqual() { if (border == "wrap") small<<<1, 512>>>(); } // want: may-fail
void Filter::ifDifferent() { if (border != "clamp") small<<<1, 512>>>(); } // want: may-fail

void Filter::ifSet() { if (scratch) small<<<1, 512>>>(); } // want: may-fail
void Filter::reserve() { assert(scratch); small<<<1, 512>>>(); } // want: fails
void Filter::unlessEmpty() { if (!extent.empty()) small<<<1, 512>>>(); } // want: fails
void Filter::byPublicField() { if (open.channels > 4) small<<<1, 512>>>(); } // want: fails
void Filter::withLimit() { small<<<1, shape.channels>>>(); } // want: unknown "shape.channels <= 256"

struct Tiled : private Shape { void byBase(); };
void Tiled::byBase() { if (channels == 64) small<<<1, 512>>>(); } // want: may-fail

// A class may fix its shape, whatever its accessor is called.
class Tile {
  int sizes[2] = {16, 64};

public:
  int size(int axis) const { return sizes[axis]; }
};
void byAxis(const Tile &x) { if (x.size(1) != 64) small<<<1, 512>>>(); } // want: may-fail

struct Format { int blockSize; char name[60]; };
static const Format formats[48] = {{1}, {2048}};
void fromLargeTable() { small<<<1, formats[1].blockSize>>>(); } // want: fails
void testsLargeTable() { if (formats[47].blockSize) small<<<1, 512>>>(); } // want: unreachable

// A member that chooses between launches may never be set, or always be large.
class Arena {
  float *wide = nullptr;
  size_t bytes;

public:
  explicit Arena(unsigned short pages) : bytes((pages + 1ul) * 4096) {}
  void grow(), byPointer(), bySize(), ifSmall(), afterGuard(int mode);
};
void Arena::byPointer() {
  if (wide) small<<<1, 512>>>(); // want: may-fail
  else small<<<2, 256>>>();
}
void Arena::bySize() {
  if (bytes) small<<<1, 512>>>(); // want: may-fail
  else small<<<2, 256>>>();
}
void Arena::ifSmall() { if (bytes < 4096) small<<<1, 512>>>(); } // want: may-fail
void Arena::afterGuard(int mode) {
  if (!bytes) return;
  if (mode == 2) small<<<1, 512>>>(); // want: fails
  else small<<<2, 256>>>();
}

// Nor can it choose what a class answers if only that class makes objects.
class Closed {
  Closed() = default;
  friend struct Line;

public:
  virtual int rank() const = 0;
};
struct Open { virtual int rank() const = 0; };
void ofClosed(const Closed &x) { if (x.rank() == 3) small<<<1, 512>>>(); } // want: may-fail
void ofOpen(const Open &x) { if (x.rank() == 3) small<<<1, 512>>>(); } // want: fails

// Nothing is assumed of a member that no code of its class sets.
class Serial {
  int halo = 0, size = 0;

public:
  void resize(int to) { size = to; }
  void exchange() { if (halo) small<<<1, 512>>>(); } // want: may-fail
  void clear() { if (size) small<<<1, 512>>>(); } // want: fails
};
void exchange(Serial &x) { x.exchange(); }
void clear(Serial &x) { x.clear(); }

// A derived class decides what its base's virtual functions answer.
struct Line final : Open { int rank() const override { return 1; } };
static void ofAnyRank(const Open &x) { if (x.rank() == 3) small<<<1, 512>>>(); } // want: no-error
void ofLine(const Line &x) { ofAnyRank(x); }

class Engine { struct Impl; };
struct Engine::Impl { int block; void warmUp(); };
void Engine::Impl::warmUp() { if (block == 512) small<<<1, 512>>>(); } // want: no-error

class KeyedPlan {
  struct Key { explicit Key() = default; };
  int block;
public:
  KeyedPlan(Key, int threads) : block(threads) {}
  void run();
};
void KeyedPlan::run() { if (block == 512) small<<<1, 512>>>(); } // want: no-error

// A constant that turns a part of the work off also turns off its launch.
class Chunked {
  size_t tail;
public:
  Chunked();
  void finish();
};
Chunked::Chunked() { tail = 4096 % 1024; }
void Chunked::finish() { if (tail) small<<<(4096 % 1024 + 255) / 256, 256>>>(); } // want: no-error

struct Staged { const int stages = 256 / 512; Staged() {} };
void runStaged(const Staged &plan) { if (plan.stages) small<<<1, 512>>>(); } // want: no-error

// These do not keep a caller from choosing.
struct Outer { template <class T> struct Params { int mode; }; };
void publicTemplate(Outer::Params<int> p) { if (p.mode > 8) small<<<1, 512>>>(); } // want: fails
class Defaulted {
  enum Mode { Fast, Exact };
  int tile;
  Mode mode;
public:
  Defaulted(int tile, Mode mode = Fast) : tile(tile), mode(mode) {}
  void run();
};
void Defaulted::run() { if (tile == 7) small<<<1, 512>>>(); } // want: fails

class Layer {
public:
  void enqueue(int hidden) { if (hidden <= 4096) run(hidden); }
  virtual void resize(int hidden) = 0;
private:
  virtual void run(int hidden) = 0;
};
class Norm final : public Layer {
  void run(int hidden) override;
  void resize(int hidden) override;
  static void clear(int count);
};
void Norm::run(int hidden) { if (hidden == 8192) small<<<1, 512>>>(); } // want: may-fail
void Norm::resize(int hidden) { if (hidden == 8192) small<<<1, 512>>>(); } // want: fails
void Norm::clear(int count) { if (count > 0) small<<<count, 512>>>(); } // want: fails
