// cuBLAS's SGEMM in true f32, checked as in src/page/checks.ts. Matrices are row-major.
#pragma once

#include <cublas_v2.h>

#include "harness.cuh"

struct Shape {
  int m, n, k;
};

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

inline std::vector<double> times_vector(const std::vector<float>& matrix, const std::vector<double>& vector) {
  std::vector<double> result(matrix.size() / vector.size());
  for (size_t row = 0; row < result.size(); row++) {
    for (size_t col = 0; col < vector.size(); col++) result[row] += matrix[row * vector.size() + col] * vector[col];
  }
  return result;
}

inline void check_whole_product(Shape shape, const std::vector<float>& a, const std::vector<float>& b,
                                const std::vector<float>& c) {
  for (float value : c) expect(value == std::trunc(value), "an element is not a whole number");
  auto weights = generate(shape.n, 3, [](uint32_t word) { return 1.0 + (word & 0xffff); });
  expect(times_vector(c, weights) == times_vector(a, times_vector(b, weights)), "a row of the product");
}

inline void check_precision(Shape shape, const std::vector<float>& a, const std::vector<float>& b,
                            const std::vector<float>& c) {
  for (uint32_t word : words(64, 4)) {
    size_t index = word % c.size(), row = index / shape.n, col = index % shape.n;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < size_t(shape.k); i++) {
      double term = double(a[row * shape.k + i]) * b[i * shape.n + col];
      sum += term;
      squares += term * term;
    }
    expect(std::abs(c[index] - sum) <= 0x1p-20 * std::sqrt(shape.k * squares), "less precise than f32");
  }
}

inline Timing measure_product(cublasHandle_t handle, Shape shape) {
  const size_t m = shape.m, n = shape.n, k = shape.k;
  DeviceArray<float> a(m * k), b(k * n), c(m * n);
  const float one = 1, zero = 0;
  // cuBLAS is column-major, where the same bytes read as C' = B'A'.
  auto multiply = [&] {
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.data, n, a.data, k, &zero, c.data, n));
  };

  auto host_a = whole_numbers(m * k, 5), host_b = whole_numbers(k * n, 6);
  a.write(host_a);
  b.write(host_b);
  multiply();
  check_whole_product(shape, host_a, host_b, c.read());

  a.write(host_a = reals(m * k, 1));
  b.write(host_b = reals(k * n, 2));
  Timing timing = time_calls(multiply);
  check_precision(shape, host_a, host_b, c.read());
  return timing;
}
