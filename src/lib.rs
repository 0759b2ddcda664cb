//! A fast sort and matrix product on WebGPU.
