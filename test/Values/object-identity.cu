// Which object a constructor, an initializer or an allocator works on.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <vector>

struct Tile { int side = 4, area = side * side; };
struct Pair { int first, second; };
struct Plan { int side = 8; Pair both{side, side * side}; };
struct Image {
  int side = 64;
  void byDefault() { small<<<1, Tile{}.area>>>(); } // want: fits block=16
  void byArgument() { small<<<1, Tile{side / 2}.area>>>(); } // want: fails block=1024
  void nested() { small<<<1, Plan{}.both.second>>>(); } // want: fits block=64
};
void defaults(int which) { which == 1 ? Image().byDefault() : which ? Image().byArgument() : Image().nested(); }

struct Linked { int threads = 512, *current = &threads; ~Linked() {} };
static Linked makeLinked() { return Linked{}; }
void pointsToItself() {
  Linked made = makeLinked();
  *made.current = 128;
  small<<<1, made.threads>>>(); // want: fits block=128
}

// A named result is neither copied nor destroyed.
struct Override {
  int &setting, old;
  Override(int &setting, int value) : setting(setting), old(setting) { setting = value; }
  ~Override() { setting = old; }
};
static Override scoped(int &setting, int value) {
  Override made(setting, value);
  return made;
}
void namedResult() {
  int threads = 512;
  {
    Override lower = scoped(threads, 128);
    small<<<1, threads>>>(); // want: fits block=128
  }
  small<<<1, threads>>>(); // want: fails block=512
}
static Override secondTry(int &setting) {
  for (int value = 64;; value *= 2) {
    Override made(setting, value);
    if (value == 128) return made;
  }
}
void namedResultInLoop() {
  int threads = 512;
  secondTry(threads);
  small<<<1, threads>>>(); // want: fails block=512
}

struct Arena { char *base; int count; };
inline void *operator new(size_t bytes, Arena &arena) { return arena.base + bytes * arena.count++; }
void placement(char *base) {
  Arena arena{base, 0};
  for (int i = 0; i < 4; ++i) new (arena) Pair;
  small<<<arena.count, 64 * arena.count>>>(); // want: fits block=256
}
struct Pooled {
  int *live, threads;
  static void *operator new(size_t bytes) { return std::malloc(bytes); }
  static void operator delete(void *object, size_t) { *static_cast<Pooled *>(object)->live = 128; }
};
void ownAllocator() {
  int threads = 512;
  Pooled *made = new Pooled{&threads, 1024};
  small<<<1, made->threads>>>(); // want: fails block=1024
  delete made;
  small<<<1, threads>>>(); // want: fits block=128
}

// The library calls what the program has put in its place.
enum Priority { Low = 128, High = 512 };
inline bool operator<(Priority a, Priority b) { return int(a) > int(b); }
void ownOrder() { small<<<1, int(std::max(Low, High))>>>(); } // want: fits block=128
template <> struct std::default_delete<Pair> {
  void operator()(Pair *pair) const { pair->first = 128; }
};
void ownDeleter() {
  Pair sizes{};
  { std::unique_ptr<Pair> owner(&sizes); sizes.first = 512; }
  small<<<1, sizes.first>>>(); // want: no-error
}

struct First { int a; };
struct Both : First, Pair {};
void nullStaysNull() {
  Both *none = nullptr, some{};
  Pair *base = none, *real = &some;
  if (base || static_cast<Both *>(base)) small<<<1, 512>>>(); // want: unreachable
  real->second = 128;
  small<<<1, static_cast<Both *>(real)->second>>>(); // want: fits block=128
}

void constantsAreCopied() {
  const std::vector<int> sizes(128);
  const auto owner = std::make_shared<int>();
  auto copy = std::move(sizes);
  auto sharer = std::move(owner);
  small<<<1, owner ? sizes.size() : 512>>>(); // want: fits block=128
}
void resizeKeepsMemory() {
  std::vector<int> sizes{512, 2}, other{128};
  int *first = sizes.data();
  sizes.resize(1);
  sizes[0] = 128;
  small<<<1, *first>>>(); // want: fits block=128
  *first = 512;
  sizes = other;
  small<<<1, *first>>>(); // want: no-error
}

void bitsOfUnion() {
  union { struct { unsigned low : 4, high : 4; } bits; unsigned char all; } assigned, made{{0, 2}};
  assigned.all = 0;
  assigned.bits.high = 2;
  small<<<assigned.all, made.all>>>(); // want: no-error
}

struct Owner { int *threads = new int(128); };
struct Owners { Owner each[2] = {}; };
void eachElementAnew() {
  Owners owners{};
  *owners.each[0].threads = 512;
  small<<<1, *owners.each[1].threads>>>(); // want: fits block=128
}

// None of these hides a size.
static void launchFor(Pair *sizes) { small<<<1, sizes->first>>>(); } // want: fails
void throughBaseOf(Both &both) { both.first = 512; launchFor(&both); }
static void call(std::function<void()> task) { task(); }
void afterFunction() {
  int threads = 512;
  call([&] { (void)threads; });
  small<<<1, threads>>>(); // want: fails
}
struct Managed { int threads; static void *operator new(size_t bytes); };
void twoObjects() {
  Managed *first = new Managed{512}, *second = new Managed{128};
  small<<<second->threads, first->threads>>>(); // want: fails
}
