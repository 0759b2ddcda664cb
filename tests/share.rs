//! The caller's own device, queue, buffers and command encoder.

use gpu_crossover::wgpu::{self, BufferUsages as Usage};
use gpu_crossover::{Device, DeviceOptions, MatmulOptions, Matrix, Result, SortOptions};
use pollster::block_on;

fn own_device() -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = block_on(instance.request_adapter(&Default::default())).unwrap();
    block_on(adapter.request_device(&Default::default())).unwrap()
}

fn buffer(device: &wgpu::Device, size: u64, usage: Usage) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

const SHARED: Usage = Usage::STORAGE.union(Usage::COPY_SRC).union(Usage::COPY_DST);

#[test]
fn the_callers_device_and_buffer_outlive_ours() -> Result<()> {
    let (gpu, queue) = own_device();
    let keys = buffer(&gpu, 32, SHARED);
    queue.write_buffer(&keys, 0, bytemuck::cast_slice(&[9_u32, 7, 8, 1, 2, 3, 0, 0]));
    let open = || block_on(Device::from_wgpu(gpu.clone(), queue.clone(), DeviceOptions::default()));

    let device = open()?;
    let array = device.wrap_buffer::<u32>(keys.clone(), 3)?;
    device.sort_into(&array, &array, SortOptions::default())?;
    assert!(device.wrap_buffer::<u32>(keys.clone(), 9).is_err());
    assert!(device.wrap_buffer::<u32>(buffer(&gpu, 16, Usage::STORAGE), 1).is_err());
    array.destroy();
    device.destroy();
    assert_eq!(block_on(open()?.wrap_buffer::<u32>(keys, 6)?.read())?, [7, 8, 9, 1, 2, 3]);
    Ok(())
}

#[test]
fn recorded_work_runs_in_its_place_when_the_caller_submits() -> Result<()> {
    let (gpu, queue) = own_device();
    let device = block_on(Device::from_wgpu(gpu.clone(), queue.clone(), DeviceOptions::default()))?;
    let descending: Vec<f32> = (0..40_000).rev().map(|number| number as f32).collect();
    let (source, keys, dot) = (device.upload(&descending)?, device.zeros::<f32>(40_000)?, device.zeros::<f32>(1)?);

    let mut encoder = gpu.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&source.buffer()?, 0, &keys.buffer()?, 0, None);
    device.record(&mut encoder, || {
        device.sort_into(&keys, &keys, SortOptions::default())?;
        let weights = device.upload(&[0.0; 3])?;
        weights.write(&[1.0, 10.0, 100.0])?;
        assert_eq!(block_on(weights.read()).unwrap_err().code(), "invalid-argument");
        let (row, column) = (Matrix::new(1, 3, &keys), Matrix::new(3, 1, &weights));
        device.matmul_into(row, column, Matrix::new(1, 1, &dot), MatmulOptions::default())
    })?;
    // Enough other work to evict all that the recording uses from the caches.
    for length in 2..200 {
        block_on(device.sort(&vec![0_u32; 100 * length], SortOptions::default()))?;
    }
    assert_eq!(block_on(dot.read())?, [0.0]);

    queue.submit([encoder.finish()]);
    assert_eq!(block_on(dot.read())?, [210.0]);
    assert!(block_on(keys.read())?.into_iter().eq(descending.into_iter().rev()));
    Ok(())
}
