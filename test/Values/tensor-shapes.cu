// A proof chooses only a shape that a tensor can have.
// RUN: %{verdicts} %s
__global__ void k() {}
struct Tensor {
  long size(int axis) const, numel() const;
  int dim() const;
};

void fromTheEnd(const Tensor &x) {
  if (x.dim() != 2 || x.size(-1) > 1024) return;
  if (x.size(1) > 1024) k<<<1, 2048>>>(); // want: may-fail
}
void byElements(const Tensor &x) {
  if (x.numel() == 0 || x.numel() > 1024) return;
  if (x.size(0) > 1024) k<<<1, 2048>>>(); // want: may-fail
}
void byEachAxis(const Tensor &x) {
  for (int axis = 0; axis < x.dim(); ++axis)
    if (x.size(axis) > 1024) return;
  if (x.size(1) > 1024) k<<<1, 2048>>>(); // want: may-fail
}

void otherAxis(const Tensor &x) {
  if (x.dim() != 3 || x.size(-1) > 1024) return;
  if (x.size(1) > 1024) k<<<1, 2048>>>(); // want: fails
}
void notEmpty(const Tensor &x) {
  if (x.numel() == 0 || x.dim() < 1) return;
  if (x.size(1) > 1024) k<<<1, 2048>>>(); // want: fails
}

void lastAxis(const Tensor &x) {
  if (x.dim() != 4 || x.size(3) > 128) return;
  if (x.size(x.dim() - 1) == 256) k<<<1, 2048>>>(); // want: unreachable
  if (x.size(x.dim() - 2) == 256) k<<<1, 2048>>>(); // want: fails
}
void emptyAxis(const Tensor &x) {
  if (x.numel() != 0 && x.size(0) == 0) k<<<1, 2048>>>(); // want: may-fail
}
