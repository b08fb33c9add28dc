#ifndef BLOCK
#define BLOCK 256
#endif

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int main() { fill<<<1, BLOCK>>>(nullptr); }
