// CUB's radix sort, from one array to another so that every call sorts the same input.
#pragma once

#include <cstring>
#include <cub/device/device_radix_sort.cuh>

#include "harness.cuh"

// Sums of hashes, which ignore order.
template <typename Key>
std::pair<uint32_t, uint32_t> fingerprint(const std::vector<Key>& keys) {
  std::pair<uint32_t, uint32_t> sums;
  for (Key key : keys) {
    uint32_t halves[2] = {};
    std::memcpy(halves, &key, sizeof key);
    uint32_t hash = mix(halves[0] ^ mix(halves[1]));
    sums.first += hash;
    sums.second += mix(~hash);
  }
  return sums;
}

template <typename Key>
void check_sorted(const std::vector<Key>& input, const std::vector<Key>& result) {
  expect(std::is_sorted(result.begin(), result.end()), "keys out of order");
  expect(fingerprint(result) == fingerprint(input), "the keys are not those of the input");
}

// Each value is its key's first index with the bits inverted.
inline void check_pairs(const std::vector<uint32_t>& input, const std::vector<uint32_t>& keys,
                        const std::vector<uint32_t>& values, int bits) {
  const uint32_t mask = ~0u >> (32 - bits);
  for (size_t i = 0; i < keys.size(); i++) {
    expect(~values[i] < input.size() && input[~values[i]] == keys[i], "a value has left its key");
    if (i == 0) continue;
    expect(std::make_pair(keys[i - 1] & mask, ~values[i - 1]) < std::make_pair(keys[i] & mask, ~values[i]),
           "pairs out of stable order");
  }
}

template <typename Key>
Timing measure_keys(const std::vector<Key>& input) {
  const int length = input.size();
  DeviceArray<Key> keys(length), out(length);
  keys.write(input);
  return measure_with_scratch(
      [&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data, out.data, length);
      },
      [&] { check_sorted(input, out.read()); });
}

inline Timing measure_pairs(const std::vector<uint32_t>& input, int bits) {
  const int length = input.size();
  std::vector<uint32_t> host_values(length);
  for (int i = 0; i < length; i++) host_values[i] = ~i;
  DeviceArray<uint32_t> keys(length), values(length), out_keys(length), out_values(length);
  keys.write(input);
  values.write(host_values);
  return measure_with_scratch(
      [&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data, out_keys.data, values.data, out_values.data,
                                               length, 0, bits);
      },
      [&] { check_pairs(input, out_keys.read(), out_values.read(), bits); });
}
