// CUB's exclusive sum, from one array to another so that every call sums the same input.
#pragma once

#include <cub/device/device_scan.cuh>

#include "harness.cuh"

inline void check_exclusive_sum(const std::vector<uint32_t>& input, const std::vector<uint32_t>& result) {
  uint32_t sum = 0;
  for (size_t i = 0; i < input.size(); i++) {
    expect(result[i] == sum, "an element is not the sum of those before it");
    sum += input[i];
  }
}

inline Timing measure_scan(const std::vector<uint32_t>& input) {
  const int length = input.size();
  DeviceArray<uint32_t> items(length), out(length);
  items.write(input);
  return measure_with_scratch(
      [&](void* scratch, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, items.data, out.data, length);
      },
      [&] { check_exclusive_sum(input, out.read()); });
}
