// Checks and times cuBLAS and CUB, and prints one line of JSON: a Run of src/results.ts.
//   nvcc -O2 -std=c++17 -arch=native main.cu -lcublas -o cuda-bench
//   ./cuda-bench [FILE]
// FILE has an id a line, as the build writes them. Without it, the rows that need no seed are measured.

#include <cub/version.cuh>
#include <fstream>

#include "product.cuh"
#include "reduce.cuh"
#include "scan.cuh"
#include "sort.cuh"

const std::vector<std::string> FIXED_IDS = {
    "cublas matmul 4096x4096x4096",
    "cublas matmul 2048x2048x2048",
    "cublas matmul 1024x1024x1024",
    "cublas matmul 512x512x512",
    "cublas matmul 2047x2049x2051",
    "cublas matmul 1x4096x4096",
    "cublas matmul 128x128x65536",
    "cublas matmul 512x512x64 batch 96",
    "cublas matmul 32x32x32 batch 4096",
    "cub sort 2^24 u32",
    "cub sort 2^24 f32",
    "cub sort 2^24 u64",
    "cub pairs 2^16 u32",
    "cub pairs 2^20 u32",
    "cub pairs 2^24 u32",
    "cub pairs 2^24 u32 bits 16",
    "cub scan 2^24 u32",
    "cub loop sum 16777216 resident",
};

std::vector<std::string> read_ids(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::string> ids;
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("cub", 0) == 0) ids.push_back(line);
  }
  return ids;
}

Timing measure(cublasHandle_t handle, const char* id) {
  Shape shape{0, 0, 0, 1};
  if (std::sscanf(id, "cublas matmul %zux%zux%zu batch %zu", &shape.m, &shape.n, &shape.k, &shape.batch) >= 3) {
    const bool is_drawn = std::find(FIXED_IDS.begin(), FIXED_IDS.end(), id) == FIXED_IDS.end();
    return measure_product(handle, shape, is_drawn ? 3 : 5);
  }
  size_t length = 0;
  if (std::sscanf(id, "cub loop sum %zu", &length) == 1) return measure_sum(whole_numbers(length, 1));
  char op[8] = "", keys[4] = "";
  int log2 = 0, bits = 32;
  std::sscanf(id, "cub %7s 2^%d %3s bits %d", op, &log2, keys, &bits);
  const std::string work = std::string(op) + " " + keys;
  if (work == "sort u32") return measure_keys(words(1 << log2, 1));
  if (work == "sort f32") return measure_keys(reals(1 << log2, 1));
  if (work == "sort u64") return measure_keys(wide_words(1 << log2, 1));
  if (work == "pairs u32") return measure_pairs(words(1 << log2, 1), bits);
  if (work == "scan u32") return measure_scan(words(1 << log2, 1));
  throw std::runtime_error("no such measurement");
}

void run(const std::vector<std::string>& ids) {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  cublasHandle_t handle;
  check(cublasCreate(&handle));
  // The default mode keeps SGEMM off the tensor cores' TF32, and check_precision confirms it.
  check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  int cublas = 0;
  check(cublasGetVersion(handle, &cublas));

  Outcomes outcomes;
  for (const std::string& id : ids) outcomes.add(id, [&] { return measure(handle, id.c_str()); });
  cublasDestroy(handle);

  std::printf(R"({"version":2,"source":"cuda","card":"%s","rehearsal":false,)", card.name);
  std::printf(R"("versions":{"CUDA":"%d.%d","cuBLAS":"%d.%d.%d","CUB":"%d.%d.%d"},)", CUDART_VERSION / 1000,
              CUDART_VERSION % 1000 / 10, cublas / 10000, cublas % 10000 / 100, cublas % 100, CUB_MAJOR_VERSION,
              CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  std::printf("\"outcomes\":{%s}}\n", outcomes.json.c_str());
}

int main(int count, char** arguments) {
  try {
    run(count > 1 ? read_ids(arguments[1]) : FIXED_IDS);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuda-bench: %s\n", error.what());
    return 1;
  }
}
