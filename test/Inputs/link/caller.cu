// The kernel needs few registers until the device link brings in callee.cu.
#ifndef THREADS
#define THREADS 1024
#endif
__device__ double churn(const double *In, int Steps);
__global__ void apply(double *Data, int Steps) { Data[threadIdx.x] = churn(Data, Steps); }
void run() { apply<<<1, THREADS>>>(nullptr, 4); }
