// Device arrays, seeded inputs, timing and output. The inputs and the timing mirror src/page/.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void expect(bool right, const char* detail) {
  if (!right) throw std::runtime_error(std::string("wrong result: ") + detail);
}

template <typename T>
class DeviceArray {
 public:
  // Filled with set bits, which as floats are NaN, so that an output left unwritten fails its check.
  explicit DeviceArray(size_t length) : length_(length) {
    check(cudaMalloc(&data, length * sizeof(T)));
    check(cudaMemset(data, 0xff, length * sizeof(T)));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }

  // From the start of `host`, which may be longer.
  void write(const std::vector<T>& host) {
    check(cudaMemcpy(data, host.data(), length_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  std::vector<T> read() const {
    std::vector<T> host(length_);
    check(cudaMemcpy(host.data(), data, length_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

  T* data = nullptr;

 private:
  size_t length_;
};

inline uint32_t mix(uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

inline uint32_t random_word(uint32_t seed, uint32_t index) { return mix(mix(index ^ (seed * 0x9e3779b9u)) + index); }

template <typename Convert>
auto generate(size_t length, uint32_t seed, Convert convert) {
  std::vector<decltype(convert(0u))> values(length);
  for (size_t i = 0; i < length; i++) values[i] = convert(random_word(seed, i));
  return values;
}

inline std::vector<uint32_t> words(size_t length, uint32_t seed) {
  return generate(length, seed, [](uint32_t word) { return word; });
}

inline std::vector<uint64_t> wide_words(size_t length, uint32_t seed) {
  std::vector<uint64_t> values(length);
  for (size_t i = 0; i < length; i++) values[i] = uint64_t(random_word(seed, 2 * i + 1)) << 32 | random_word(seed, 2 * i);
  return values;
}

inline std::vector<float> reals(size_t length, uint32_t seed) {
  return generate(length, seed, [](uint32_t word) { return float(int32_t(word) / 2147483648.0); });
}

inline std::vector<float> whole_numbers(size_t length, uint32_t seed) {
  return generate(length, seed, [](uint32_t word) { return float(int32_t(word) >> 28); });
}

struct Timing {
  double median, min, max;
  int batch;
};

// Wall clock over batches of about 50 ms, and their median.
template <typename Call>
Timing time_calls(Call call, int samples = 5) {
  constexpr double batch_ms = 50;
  constexpr int max_batch = 1 << 16;
  auto elapsed = [&](int calls) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    check(cudaDeviceSynchronize());
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  };

  int batch = 1;
  for (int long_batches = 0; long_batches < 2;) {
    double ms = elapsed(batch);
    long_batches = ms >= batch_ms / 2 || batch == max_batch ? long_batches + 1 : 0;
    batch = std::clamp(int(std::lround(batch * batch_ms / std::max(ms, batch_ms / 16))), 1, max_batch);
  }

  std::vector<double> times(samples);
  for (double& ms : times) ms = elapsed(batch) / batch;
  std::sort(times.begin(), times.end());
  return {times[samples / 2], times.front(), times.back(), batch};
}

// `algorithm` takes CUB's scratch and its size, and only reports that size when the scratch is null.
template <typename Algorithm, typename Verify>
Timing measure_with_scratch(Algorithm algorithm, Verify verify) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  DeviceArray<char> scratch(bytes);
  auto call = [&] { check(algorithm(scratch.data, bytes)); };
  call();
  verify();
  return time_calls(call);
}

// The members of a Run's "outcomes". A failure is recorded, and the rest goes on.
class Outcomes {
 public:
  template <typename Measure>
  void add(const std::string& id, Measure measure) {
    char outcome[400];
    try {
      Timing t = measure();
      std::snprintf(outcome, sizeof outcome, R"({"median":%.4g,"min":%.4g,"max":%.4g,"batch":%d})", t.median, t.min,
                    t.max, t.batch);
    } catch (const std::exception& error) {
      std::snprintf(outcome, sizeof outcome, R"({"error":"%.300s"})", error.what());
      cudaGetLastError();
    }
    json += (json.empty() ? "\"" : ",\"") + id + "\":" + outcome;
  }

  std::string json;
};
