// Multiplies two matrices on the GPU and prints the largest difference from the CPU's product.
// Builds with nvcc and with hipcc.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#define CHECK(call) check(call, #call)

using Matrix = std::vector<float>;

constexpr int kTile = 16;
constexpr int kSize = 250;  // Not a multiple of kTile, so some threads fall outside the matrix.
constexpr size_t kBytes = kSize * kSize * sizeof(float);

__global__ void multiply(const float* a, const float* b, float* product) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= kSize || column >= kSize) return;
  float sum = 0;
  for (int k = 0; k < kSize; ++k) sum += a[row * kSize + k] * b[k * kSize + column];
  product[row * kSize + column] = sum;
}

void check(GPU(Error_t) status, const char* call) {
  if (status == GPU(Success)) return;
  std::fprintf(stderr, "%s failed: %s\n", call, GPU(GetErrorString)(status));
  std::exit(EXIT_FAILURE);
}

Matrix random_matrix(unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Matrix matrix(kSize * kSize);
  for (float& value : matrix) value = uniform(generator);
  return matrix;
}

float* upload(const Matrix& matrix) {
  float* copy = nullptr;
  CHECK(GPU(Malloc)(&copy, kBytes));
  CHECK(GPU(Memcpy)(copy, matrix.data(), kBytes, GPU(MemcpyHostToDevice)));
  return copy;
}

Matrix multiply_on_gpu(const Matrix& a, const Matrix& b) {
  Matrix product(kSize * kSize, NAN);  // An element that the kernel misses stays NaN.
  float *gpu_a = upload(a), *gpu_b = upload(b), *gpu_product = upload(product);

  constexpr int tiles = (kSize + kTile - 1) / kTile;
  multiply<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(gpu_a, gpu_b, gpu_product);
  CHECK(GPU(GetLastError)());
  CHECK(GPU(DeviceSynchronize)());

  CHECK(GPU(Memcpy)(product.data(), gpu_product, kBytes, GPU(MemcpyDeviceToHost)));
  for (float* copy : {gpu_a, gpu_b, gpu_product}) CHECK(GPU(Free)(copy));
  return product;
}

double largest_error(const Matrix& a, const Matrix& b, const Matrix& product) {
  double largest = 0;
  for (int row = 0; row < kSize; ++row) {
    for (int column = 0; column < kSize; ++column) {
      double expected = 0;
      for (int k = 0; k < kSize; ++k) expected += double{a[row * kSize + k]} * b[k * kSize + column];
      const double error = std::fabs(product[row * kSize + column] - expected);
      if (std::isnan(error)) return error;  // A comparison would pass over it.
      if (error > largest) largest = error;
    }
  }
  return largest;
}

int main() {
  const Matrix a = random_matrix(1), b = random_matrix(2);
  const double error = largest_error(a, b, multiply_on_gpu(a, b));
  std::printf("Linf Error: %g\n", error);
  return std::isfinite(error) ? EXIT_SUCCESS : EXIT_FAILURE;
}
