//! Task graphs through the Rust API.

use gpu_crossover::{
    Backend, Device, DeviceOptions, HostArray, MatmulOptions, Matrix, Result, SortOptions, Task, TaskGraph, ToDevice,
    ToHost,
};
use pollster::block_on;

fn open(backend: Backend) -> Device {
    block_on(Device::open(DeviceOptions::default().backend(backend))).unwrap()
}

#[test]
fn built_in_tasks_run_on_both_backends() -> Result<()> {
    for backend in [Backend::WebGpu, Backend::Cpu] {
        let [a, b] = [[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]].map(HostArray::<f32>::from_iter);
        let (product, sorted) = (HostArray::zeros(4), HostArray::zeros(4));
        let square = |data| Matrix::new(2, 2, data);
        let graph = TaskGraph::new("both")
            .transfer_to_device(ToDevice::First, &a)
            .transfer_to_device(ToDevice::Every, &b)
            .task("product", Task::matmul(square(&a), square(&b), square(&product), MatmulOptions::default()))
            .task("order", Task::sort(&product, &sorted, SortOptions::default().descending(true)))
            .transfer_to_host(ToHost::Every, &sorted);
        let mut plan = open(backend).plan(&graph.snapshot())?;
        assert_eq!(block_on(plan.execute())?.compile_ms > 0.0, backend == Backend::WebGpu);
        assert_eq!(sorted.to_vec(), [50.0, 43.0, 22.0, 19.0]);

        a.with(|a| a.fill(f32::NAN));
        b.with(|b| b.copy_from_slice(&[1.0, 0.0, 0.0, 1.0]));
        let profile = block_on(plan.execute())?;
        assert_eq!((sorted.to_vec(), product.to_vec()), (vec![4.0, 3.0, 2.0, 1.0], vec![0.0; 4]));
        assert_eq!((profile.compile_ms, profile.bytes_in, profile.bytes_out), (0.0, 16, 16));
        assert!(profile.tasks.iter().all(|task| task.kernel_ms.is_some_and(|time| time > 0.0)), "{profile:?}");
    }
    Ok(())
}

#[test]
fn a_batch_interleaves_its_results_and_leaves_their_padding() -> Result<()> {
    for backend in [Backend::WebGpu, Backend::Cpu] {
        let (a, b) = (HostArray::<f32>::from_iter([1.0, 2.0, 3.0, 4.0]), HostArray::from_iter([10.0]));
        let out = HostArray::from_iter([-1.0; 7]);
        let results = Matrix::new(2, 1, &out).with_stride(4).batch(2).with_stride(2);
        let (columns, scale) = (Matrix::new(2, 1, &a).batch(2), Matrix::new(1, 1, &b));
        let graph = TaskGraph::new("batch")
            .transfer_to_device(ToDevice::First, &a)
            .transfer_to_device(ToDevice::First, &b)
            .task("scale", Task::matmul_batch(columns, scale.into(), results, MatmulOptions::default()))
            .transfer_to_host(ToHost::Every, &out);
        block_on(open(backend).plan(&graph.snapshot())?.execute())?;
        assert_eq!(out.to_vec(), [10.0, -1.0, 30.0, -1.0, 20.0, -1.0, 40.0]);
    }
    Ok(())
}

#[test]
#[cfg(feature = "kernels")]
fn a_kernel_that_reads_its_output_needs_it_transferred() -> Result<()> {
    let source = "@group(0) @binding(0) var<uniform> step: vec2u;
        @group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(4) fn main() { atomicAdd(&total, step.y); }";
    let (device, total, step) = (open(Backend::WebGpu), HostArray::<u32>::zeros(1), HostArray::from_iter([0_u32, 5]));
    let task = Task::kernel(gpu_crossover::Bundle::wgsl(source, "total"), [2, 1, 1])
        .array("step", &step)
        .array("total", &total);
    let graph = TaskGraph::new("count").task("add", task).transfer_to_host(ToHost::Demand, &total);
    let refusal = device.plan(&graph.snapshot()).unwrap_err().to_string();
    assert!(refusal.starts_with("in task \"add\", total is an array that nothing transferred"), "{refusal}");

    let graph = graph.transfer_to_device(ToDevice::First, &total).transfer_to_device(ToDevice::Every, &step);
    let mut plan = device.plan(&graph.snapshot())?;
    let first = plan.execute();
    step.with(|step| step[1] = 1);
    let second = plan.execute();
    block_on(async { second.await.and(first.await).and(plan.download(&total).await) })?;
    assert_eq!(total.to_vec(), [48]);
    Ok(())
}
