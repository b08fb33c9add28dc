// A call through a pointer to a method is followed, unless the object chooses the method.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <functional>
#include <stdexcept>

namespace {
struct Tiles {
  int threads;
  int one() const { return threads; }
  int four() const { return 4 * threads; }
  void halve() { threads /= 2; }
  void tried() { small<<<1, 512>>>(); } // want: unknown "handles the error"
  void narrow() { small<<<2, 256>>>(); } // want: fits
  void only() { small<<<1, 512>>>(); } // want: fails
};
template <class Method> void checked(Method method, Tiles &tiles) {
  std::invoke(method, tiles);
  if (cudaGetLastError()) throw std::runtime_error("no launch");
}
struct Base {
  virtual int threads() { return 512; }
};
struct Derived : Base {
  int threads() override { return 128; }
};
struct Padding { int unused = 512; };
struct Second : Padding, Tiles {};
} // namespace

void chosen() {
  Tiles tiles{128};
  int (Tiles::*const sizes[])() const = {&Tiles::one, &Tiles::four};
  small<<<1, (tiles.*sizes[0])()>>>(); // want: fits block=128
  small<<<1, ((&tiles)->*sizes[1])()>>>(); // want: fails
}
void writes() {
  Tiles tiles{512};
  void (Tiles::*step)() = nullptr;
  if (step) small<<<1, 512>>>(); // want: unreachable
  step = &Tiles::halve;
  if (step) (tiles.*step)();
  small<<<1, tiles.threads>>>(); // want: fits block=256
}
void wrapped() {
  Tiles tiles{128};
  small<<<1, std::mem_fn(&Tiles::one)(tiles)>>>(); // want: fits block=128
  small<<<1, std::bind(&Tiles::four, &tiles)()>>>(); // want: fails
  small<<<1, std::bind(&Tiles::one, std::placeholders::_1)(tiles)>>>(); // want: fits block=128
}
void bindCopies() {
  Tiles tiles{128};
  auto copied = std::bind(&Tiles::one, tiles);
  auto shared = std::bind(&Tiles::one, std::ref(tiles));
  tiles.threads = 512;
  small<<<1, copied()>>>(); // want: fits block=128
  small<<<1, shared()>>>(); // want: fails
}
void fallsBack() {
  Tiles tiles{};
  try { checked(&Tiles::tried, tiles); } catch (const std::runtime_error &) { checked(&Tiles::narrow, tiles); }
}
void givesUp() { Tiles tiles{}; checked(&Tiles::only, tiles); }

void overridden() {
  Derived object;
  int (Base::*method)() = &Base::threads;
  small<<<1, (object.*method)()>>>(); // want: unknown
}
void adjusted() {
  Second object;
  object.threads = 128;
  int (Second::*method)() const = &Tiles::one;
  small<<<1, (object.*method)()>>>(); // want: unknown
}
void dataMember() {
  Tiles first{512}, second{512};
  int Tiles::*member = &Tiles::threads;
  (&first)->*member = 64;
  small<<<1, first.threads>>>(); // want: unknown
  std::invoke(member, &second) = 64;
  small<<<1, second.threads>>>(); // want: unknown
}
