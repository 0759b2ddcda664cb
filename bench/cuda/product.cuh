// cuBLAS's SGEMM in true f32, checked as in src/page/checks.ts. Matrices are row-major.
#pragma once

#include <cublas_v2.h>

#include "harness.cuh"

struct Shape {
  size_t m, n, k, batch;
};

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

inline std::vector<double> times_vector(const float* matrix, size_t rows, const std::vector<double>& vector) {
  std::vector<double> result(rows);
  for (size_t row = 0; row < rows; row++) {
    double sum = 0;
    for (size_t col = 0; col < vector.size(); col++) sum += matrix[row * vector.size() + col] * vector[col];
    result[row] = sum;
  }
  return result;
}

inline void check_whole_product(Shape shape, const std::vector<float>& a, const std::vector<float>& b,
                                const std::vector<float>& c) {
  const auto [m, n, k, batch] = shape;
  for (float value : c) expect(value == std::trunc(value), "an element is not a whole number");
  auto weights = generate(n, 3, [](uint32_t word) { return 1.0 + (word & 0xffff); });
  for (size_t item = 0; item < batch; item++) {
    auto expected = times_vector(&a[item * m * k], m, times_vector(&b[item * k * n], k, weights));
    expect(times_vector(&c[item * m * n], m, weights) == expected, "a row of the product");
  }
}

inline void check_precision(Shape shape, const std::vector<float>& a, const std::vector<float>& b,
                            const std::vector<float>& c) {
  const auto [m, n, k, batch] = shape;
  for (uint32_t word : words(std::clamp<size_t>((1 << 22) / k, 1, 64), 4)) {
    size_t index = word % c.size(), row = index / n, col = index % n, item = row / m;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < k; i++) {
      double term = double(a[row * k + i]) * b[(item * k + i) * n + col];
      sum += term;
      squares += term * term;
    }
    expect(std::abs(c[index] - sum) <= 0x1p-20 * std::sqrt(k * squares), "less precise than f32");
  }
}

inline Timing measure_product(cublasHandle_t handle, Shape shape, int samples) {
  // A shorter operand is the start of a longer one, so these serve every shape.
  constexpr size_t longest = 1 << 24;
  static const auto whole_a = whole_numbers(longest, 5), whole_b = whole_numbers(longest, 6);
  static const auto real_a = reals(longest, 1), real_b = reals(longest, 2);
  const size_t m = shape.m, n = shape.n, k = shape.k, batch = shape.batch;
  if (batch * k * std::max(m, n) > longest) throw std::runtime_error("an operand has over 2^24 elements");

  DeviceArray<float> a(batch * m * k), b(batch * k * n), c(batch * m * n);
  const float one = 1, zero = 0;
  // cuBLAS is column-major, where the same bytes read as C' = B'A'.
  auto multiply = [&] {
    const auto plain = CUBLAS_OP_N;
    check(batch == 1 ? cublasSgemm(handle, plain, plain, n, m, k, &one, b.data, n, a.data, k, &zero, c.data, n)
                     : cublasSgemmStridedBatched(handle, plain, plain, n, m, k, &one, b.data, n, k * n, a.data, k,
                                                 m * k, &zero, c.data, n, m * n, batch));
  };

  a.write(whole_a);
  b.write(whole_b);
  multiply();
  check_whole_product(shape, whole_a, whole_b, c.read());

  a.write(real_a);
  b.write(real_b);
  Timing timing = time_calls(multiply, samples);
  check_precision(shape, real_a, real_b, c.read());
  return timing;
}
