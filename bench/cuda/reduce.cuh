// CUB's sum of floats, into one element on the device.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "harness.cuh"

// For whole numbers whose sums are exact in f32, in any order.
inline void check_sum(const std::vector<float>& input, float result) {
  double sum = 0;
  for (float value : input) sum += value;
  expect(result == sum, "the sum is not that of the input");
}

inline Timing measure_sum(const std::vector<float>& input) {
  const int length = input.size();
  DeviceArray<float> items(length), out(1);
  items.write(input);
  return measure_with_scratch(
      [&](void* scratch, size_t& bytes) { return cub::DeviceReduce::Sum(scratch, bytes, items.data, out.data, length); },
      [&] { check_sum(input, out.read()[0]); });
}
