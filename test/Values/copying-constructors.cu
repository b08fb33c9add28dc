// A caller does choose the private members that a public constructor only copies.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

class Matrix {
  int rows_, columns_;
  const float *data_;

public:
  Matrix(int rows, int columns) : rows_(rows), columns_{columns}, data_(nullptr) {}
  int rows() const { return rows_; }
  void clearTall();
};
void byAccessor(const Matrix &m) { if (m.rows() > 8) small<<<1, 512>>>(); } // want: fails
void Matrix::clearTall() { if (rows_ > 2 * columns_) small<<<1, 512>>>(); } // want: fails

template <class Index, int Rank> class View {
  Index size_[Rank];

public:
  View(const Index sizes[Rank]);
  Index size(int axis) const { return size_[axis]; }
};
template <class Index, int Rank> View<Index, Rank>::View(const Index sizes[Rank]) {
  static_assert(Rank > 0);
  for (int i = 0; i < Rank; ++i) size_[i] = sizes[i];
}
void byAxis(View<long, 2> &v) { if (v.size(1) % 4) small<<<1, 512>>>(); } // want: fails

// Each of these keeps the launch from running.
struct Row : Matrix { explicit Row(int columns) : Matrix(1, columns) {} };
void byDerived(const Row &m) { if (m.rows() > 8) small<<<1, 512>>>(); } // want: may-fail
class Holder {
  Matrix inner{1, 1};

public:
  void clear();
};
void Holder::clear() { if (inner.rows() > 8) small<<<1, 512>>>(); } // want: may-fail

#define CLASS(Name, ...) class Name { int a, b; public: __VA_ARGS__ void run(); }
CLASS(Tests, Tests(int a, int b) : a(a), b(b) { if (a > 8) std::abort(); });
CLASS(Clamps, Clamps(int a) : a(std::min(a, 8)), b(1) {});
CLASS(Narrow, Narrow(unsigned char a) : a(a), b(1) {});
CLASS(Square, Square(int side) : a(side), b(side) {});
CLASS(Either, Either(int a) : a(a), b(1) {} Either(float *, int b) : a(1), b(b) {});
CLASS(Overwrites, Overwrites(int x, int y) : a(x), b(y) { a = 1; });
CLASS(ByFactory, static ByFactory make() { return {1, 1}; } private: ByFactory(int a, int b) : a(a), b(b) {} public:);
CLASS(Abstract, Abstract(int a, int b) : a(a), b(b) {} virtual void f() = 0;);
void Tests::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail
void Clamps::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail
void Narrow::run() { if (a > 255) small<<<1, 512>>>(); } // want: may-fail
void Square::run() { if (a != b) small<<<1, 512>>>(); } // want: may-fail
void Either::run() { if (a > 1 && b > 1) small<<<1, 512>>>(); } // want: may-fail
void Overwrites::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail
void ByFactory::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail
void Abstract::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail

int atMostEight(int);
CLASS(ByDefault, int checked = atMostEight(a); ByDefault(int a, int b) : a(a), b(b) {});
void ByDefault::run() { if (a > 8) small<<<1, 512>>>(); } // want: may-fail
