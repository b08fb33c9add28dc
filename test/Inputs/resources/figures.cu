// 400 shared bytes, 5 barriers and a bound of 256 threads.
extern "C" __global__ void __launch_bounds__(256) bounded(float *p) {
  __shared__ float tile[100];
  tile[threadIdx.x] = *p;
  asm volatile("bar.sync 4, 32;" ::: "memory");
  *p = tile[3];
}

// 1200 stack bytes.
__global__ void framed(float *p, int n) {
  volatile float local[300];
  local[n] = 1;
  *p = local[n + 1];
}

void launch() {
  bounded<<<1, 1>>>(nullptr);
  framed<<<1, 1>>>(nullptr, 0);
}
