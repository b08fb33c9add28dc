__global__ void exported() {}
__global__ void elsewhere();
static __global__ void internal() {}
template <int N> __global__ void generic() {}
namespace {
__global__ void hidden() {}
} // namespace

void launch() {
  elsewhere<<<1, 1>>>();
  internal<<<1, 1>>>();
  generic<1><<<1, 1>>>();
  hidden<<<1, 1>>>();
}
