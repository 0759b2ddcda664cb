// Checks and times cuBLAS and CUB, and prints one line of JSON: a Run of src/results.ts, with the ids of src/plan.ts.
//   nvcc -O2 -std=c++17 -arch=native main.cu -lcublas -o cuda-bench

#include <cub/version.cuh>

#include "product.cuh"
#include "scan.cuh"
#include "sort.cuh"

constexpr Shape SHAPES[] = {{512, 512, 512},    {1024, 1024, 1024}, {2048, 2048, 2048}, {4096, 4096, 4096},
                            {2047, 2049, 2051}, {1, 4096, 4096},    {128, 128, 65536}};

void run() {
  using std::to_string;
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  cublasHandle_t handle;
  check(cublasCreate(&handle));
  // The default mode keeps SGEMM off the tensor cores' TF32, and check_precision confirms it.
  check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  int cublas = 0;
  check(cublasGetVersion(handle, &cublas));

  Outcomes outcomes;
  for (Shape shape : SHAPES) {
    outcomes.add("cublas matmul " + to_string(shape.m) + "x" + to_string(shape.n) + "x" + to_string(shape.k),
                 [&] { return measure_product(handle, shape); });
  }
  outcomes.add("cub sort 2^24 u32", [] { return measure_keys(words(1 << 24, 1)); });
  outcomes.add("cub sort 2^24 f32", [] { return measure_keys(reals(1 << 24, 1)); });
  for (int log2 : {16, 20, 24}) {
    outcomes.add("cub pairs 2^" + to_string(log2) + " u32", [&] { return measure_pairs(words(1 << log2, 1)); });
  }
  outcomes.add("cub scan 2^24 u32", [] { return measure_scan(words(1 << 24, 1)); });
  cublasDestroy(handle);

  std::printf(R"({"version":1,"source":"cuda","card":"%s","rehearsal":false,)", card.name);
  std::printf(R"("versions":{"CUDA":"%d.%d","cuBLAS":"%d.%d.%d","CUB":"%d.%d.%d"},)", CUDART_VERSION / 1000,
              CUDART_VERSION % 1000 / 10, cublas / 10000, cublas % 10000 / 100, cublas % 100, CUB_MAJOR_VERSION,
              CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  std::printf("\"outcomes\":{%s}}\n", outcomes.json.c_str());
}

int main() {
  try {
    run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuda-bench: %s\n", error.what());
    return 1;
  }
}
