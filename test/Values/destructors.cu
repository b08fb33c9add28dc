// Each object dies once, wherever the language says that it does.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <functional>
#include <initializer_list>
#include <memory>

struct Halver { int &n; ~Halver() { n /= 2; } };

struct Early { Halver member; ~Early() { return; } };
void returnInDestructor() {
  int n = 512;
  { Early early{{n}}; }
  small<<<1, n>>>(); // want: fits block=256
}

void madeInPlace(bool which) {
  int n = 4096;
  { Halver chosen = which ? Halver{n} : Halver{n}; }
  { Halver last = ((void)0, Halver{n}); }
  { auto capture = [held = Halver{n}] {}; }
  small<<<1, n>>>(); // want: fails block=512
}

struct Reader {
  int seen;
  Halver kept;
  explicit Reader(int &n) : seen(Halver{n}.n), kept(Halver{n}) { seen = n; }
};
void inMemberInitializers() {
  int n = 1024;
  int seen = Reader(n).seen;
  small<<<1, seen>>>(); // want: fails block=512
  small<<<1, n>>>(); // want: fits block=256
}

void keptByList() {
  int n = 0;
  { std::initializer_list<Halver> list = {Halver{n}}; n = 512; }
  small<<<1, n>>>(); // want: no-error
}

struct Holder { Halver held; int more; };
void inBraces() {
  int n = 1024;
  {
    Holder holder{Halver{n}, 0};
    small<<<1, n>>>(); // want: fails block=1024
  }
  Holder{Halver{n}, 0};
  small<<<1, n>>>(); // want: fits block=256
}

struct AnyGuard {};
struct Guard : AnyGuard { Halver held; explicit Guard(int &n) : held{n} {} };
void keptByReference() {
  int n = 1024;
  { const AnyGuard &guard = Guard(n); }
  try {
    auto &&guard = Guard(n);
    throw 1;
  } catch (...) {}
  small<<<1, n>>>(); // want: fits block=256
}
void afterLabel(int mode) {
  int n = 512;
  try {
    switch (mode) { default: Guard guard(n); throw 1; }
  } catch (...) {}
  small<<<1, n>>>(); // want: fits block=256
}

static void reject(const Halver &) { throw 1; }
struct HalfBuilt : Guard {
  Halver member;
  explicit HalfBuilt(int &n) : Guard(n), member{n} { throw 1; }
};
void whileUnwinding() {
  int n = 2048;
  try { reject(Halver{n}); } catch (...) {}
  try { HalfBuilt never(n); } catch (...) {}
  small<<<1, n>>>(); // want: fits block=256
}

void capturedByFunction() {
  int n = 0;
  { std::function<void()> task = [held = Halver{n}] {}; n = 512; }
  small<<<1, n>>>(); // want: no-error
}
void replacedOwner() {
  int n = 0;
  std::shared_ptr<int> owner(&n, [](int *held) { *held = 128; }), other;
  n = 512;
  owner = other;
  small<<<1, n>>>(); // want: no-error
}

// These destructors are not followed, so what they can reach is lost.
struct Base { virtual ~Base() {} };
struct Derived : Base { Halver member; explicit Derived(int &n) : member{n} {} };
void throughBase() {
  int n = 512;
  Base *made = new Derived(n);
  delete made;
  small<<<1, n>>>(); // want: no-error
}
void ofArray() {
  int n = 512, untouched = 512;
  delete[] new Halver[1]{{n}};
  small<<<1, n>>>(); // want: no-error
  small<<<1, untouched>>>(); // want: fails
}

static int made, left, deleted;
struct Top { Top() { made *= 2; } };
struct Left : virtual Top {};
struct Right : virtual Top {};
struct Diamond : Left, Right {};
struct Ends { ~Ends() { left /= 2; } };
struct Heir : virtual Ends {};
struct Counted { ~Counted() { deleted /= 2; } };
int main() {
  made = 128;
  Diamond diamond;
  small<<<1, made>>>(); // want: no-error
  { Ends followed; Counted too; }
  left = 512;
  { Heir heir; }
  small<<<1, left>>>(); // want: no-error
  deleted = 512;
  delete new Counted;
  small<<<1, deleted>>>(); // want: no-error
}
