// Launches only if some other file raises the kernel's shared-memory limit.
__global__ void tiled() {}
void run() { tiled<<<1, 32, 60000>>>(); }
