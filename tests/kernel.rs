//! Custom kernels: reflection, layout and translation.

#![cfg(feature = "kernels")]

use gpu_crossover::{Backend, Bundle, Device, DeviceOptions, Error, Kernel};
use pollster::block_on;

fn gpu() -> Device {
    block_on(Device::open(DeviceOptions::default().backend(Backend::WebGpu))).unwrap()
}

fn kernel(bundle: Bundle) -> Kernel {
    let mut kernel = gpu().kernel(bundle).unwrap();
    kernel.set_dispatch([1, 1, 1]).unwrap();
    kernel
}

fn run(kernel: &mut Kernel, iterations: u32) -> Vec<f32> {
    block_on(kernel.execute(iterations)).unwrap();
    block_on(kernel.output()).unwrap()
}

fn refusal(kernel: &mut Kernel) -> String {
    block_on(kernel.execute(1)).unwrap_err().to_string()
}

const LAYOUT_WGSL: &str = "
struct Light { power: u32, colour: vec3f }
struct Scene { shift: i32, turn: mat3x3f, light: Light, rows: array<vec4f, 2>, @align(16) _pad: f32 }
@group(2) @binding(5) var<uniform> scene: Scene;
@group(0) @binding(0) var<storage, read_write> out: array<f32, 6>;
@group(0) @binding(1) var<storage> unused: array<f32>;
@compute @workgroup_size(1) fn go() {
  out = array(f32(scene.shift), scene.turn[1].x, scene.turn[2].z, f32(scene.light.power), scene.light.colour.z, scene.rows[1].y);
}";

const LAYOUT_GLSL: &str = "#version 450
struct Light { uint power; vec3 colour; };
layout(set = 2, binding = 5) uniform Scene { int shift; mat3 turn; Light light; vec4 rows[2]; } scene;
layout(binding = 0) buffer Out { float out_[6]; };
void main() {
  out_[0] = scene.shift; out_[1] = scene.turn[1].x; out_[2] = scene.turn[2].z;
  out_[3] = scene.light.power; out_[4] = scene.light.colour.z; out_[5] = scene.rows[1].y;
}";

#[test]
fn uniforms_are_laid_out_for_the_user() -> gpu_crossover::Result<()> {
    for bundle in [Bundle::wgsl(LAYOUT_WGSL, "out"), Bundle::glsl(LAYOUT_GLSL, "out_")] {
        let mut kernel = kernel(bundle);
        kernel.set_binding("shift", -7)?.set_binding("scene.turn", &[1_f32, 2., 3., 4., 5., 6., 7., 8., 9.][..])?;
        kernel.set_binding("rows", [0, 0, 0, 0, 0, 11, 0, 0])?;
        assert!(refusal(&mut kernel).starts_with("scene.light.power (line 2, column"));
        kernel.set_binding("light", [3, 0, 0, 0])?.set_binding("light.colour", [0.25, 0.5, 0.75])?;
        assert_eq!(run(&mut kernel, 1), [-7.0, 4.0, 9.0, 3.0, 0.75, 11.0]);
        for wrong in [-1.0, 0.5, f64::NAN] {
            assert!(matches!(kernel.set_binding("power", wrong), Err(Error::InvalidArgument { .. })));
        }
    }
    Ok(())
}

#[test]
fn glsl_reads_the_members_of_a_block_that_ends_in_an_unsized_array() -> gpu_crossover::Result<()> {
    let source = "#version 450
        layout(constant_id = 3) const float SCALE = 1.0;
        layout(std430, binding = 0) readonly buffer In { vec4 head; vec4 rows[]; } given;
        layout(std430, binding = 1) buffer Out { vec2 pair; float at[]; } result;
        void main() {
            int row = int(given.head.y);
            result.pair = given.head.zw * SCALE;
            result.pair.x += given.head[row];
            result.at[0] = given.rows[row].z + given.rows[row - 1][row];
            result.at[1] = given.rows.length();
        }";
    let mut kernel = kernel(Bundle::glsl(source, "result").output_length(4));
    kernel.set_binding("given", [0, 1, 2, 3, 10, 20, 30, 40, 100, 200, 300, 400])?.set_binding("SCALE", 2)?;
    assert_eq!(run(&mut kernel, 1), [5.0, 6.0, 320.0, 2.0]);

    let translation = kernel.translation()?;
    assert!(translation.wgsl.contains("@compute"));
    assert_eq!(translation.spirv[0], 0x0723_0203);
    Ok(())
}

#[test]
fn glsl_has_constants_atomics_and_barriers_after_a_return() -> gpu_crossover::Result<()> {
    let source = "#version 430
        layout(local_size_x_id = 0) in;
        layout(push_constant) uniform Push { uint count; };
        uniform float gain = 0.5;
        buffer Out { float share[]; };
        shared uint total;
        void main() {
            uint i = gl_LocalInvocationIndex;
            if (i >= count) return;
            for (uint round = 0; round <= i; round++) { atomicAdd(total, 1); memoryBarrierShared(); barrier(); }
            share[i] = gain * total + gl_WorkGroupSize.x;
        }";
    let mut kernel = kernel(Bundle::glsl(source, "share").output_length(4));
    kernel.set_binding("local_size_x", 4)?.set_binding("count", 3)?;
    assert_eq!(run(&mut kernel, 1), [7.0, 7.0, 7.0, 0.0]);
    kernel.set_binding("local_size_x", 2)?.set_binding("gain", 2)?;
    assert_eq!(run(&mut kernel, 1), [8.0, 8.0, 7.0, 0.0]);
    Ok(())
}

#[test]
fn iterations_give_the_same_however_they_are_split() -> gpu_crossover::Result<()> {
    // The first element is never written. The second body also reads its output.
    for (body, expected) in
        [("after[1] = before[1] + before[0];", 1.0 + 5.0 + 4.0 * 9.0), ("after[1] += before[1];", 16.0)]
    {
        let source = format!(
            "@group(0) @binding(0) var<storage> before: array<f32>;
             @group(0) @binding(1) var<storage, read_write> after: array<f32>;
             @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        for split in [&[5][..], &[1, 1, 1, 1, 1], &[2, 3], &[3, 0, 2]] {
            let mut kernel = kernel(Bundle::wgsl(&source, "after").feedback("before"));
            kernel.set_binding("before", [5, 1])?.set_binding("after", [9, 0])?;
            let outputs: Vec<_> = split.iter().map(|count| run(&mut kernel, *count)).collect();
            assert_eq!(outputs[split.len() - 1], [9.0, expected], "{body} in {split:?}");
        }
    }
    Ok(())
}

#[test]
fn errors_have_the_users_line_and_column() {
    let head = "@group(0) @binding(0) var<storage, read_write> out: array<f32, 1>;\n@compute @workgroup_size(1)\n";
    for (body, place) in [
        ("fn main() { /* é */ out[0] = nothing; }", "line 3, column 30"),
        ("fn main() {\n  out[0] = 1u;\n}", "line 4, column"),
        ("fn main() {\n\n  out[0] = 1.0\n}", "line 6, column 1"),
    ] {
        let message = refusal(&mut kernel(Bundle::wgsl(format!("{head}{body}"), "out")));
        assert!(message.starts_with(&format!("a shader did not compile: {place}")), "{message}");
    }
    let texture = format!(
        "@group(0) @binding(1) var image: texture_2d<f32>;\n{head}fn main() {{ _ = textureDimensions(image); }}"
    );
    assert!(refusal(&mut kernel(Bundle::wgsl(texture, "out"))).starts_with("image (line 1, column 27) is neither"));
    assert!(refusal(&mut kernel(Bundle::wgsl(format!("{head}fn main() {{}}"), "result"))).ends_with("arrays: out"));
}

#[test]
fn no_cut_of_a_shader_panics() {
    let mut kernel = kernel(Bundle::wgsl("", "out"));
    for source in [LAYOUT_WGSL, LAYOUT_GLSL] {
        for end in 0..source.len() - 1 {
            let cut = &source[..end];
            let bundle = if source == LAYOUT_WGSL { Bundle::wgsl(cut, "out") } else { Bundle::glsl(cut, "out_") };
            let error = block_on(kernel.set_bundle(bundle).unwrap().execute(1)).unwrap_err();
            assert_eq!(error.code(), "compile", "{cut}");
        }
    }
}

#[test]
fn glsl_with_a_word_dropped_or_swapped_compiles_or_is_refused_at_a_line() {
    let source = "#version 450 \n #define N 2 \n #define AT( v , i ) v ## s [ i ] \n
        #if N * 2 > 3 && defined ( N ) \n layout ( local_size_x = N ) in ; \n #else \n #error é \n #endif \n
        struct Cell { mat2 turn ; uint count ; } ; shared Cell cells [ N ] ; buffer Out { float o [ ] ; } ;
        void step ( inout vec2 v ) { v . yx [ int ( o [ 0 ] ) ] *= 1.5e1 ; barrier ( ) ; }
        void main ( ) { vec2 v = { 1 , 2u } ; for ( int i = 0 ; i < o . length ( ) ; i ++ ) {
          switch ( atomicAdd ( AT ( cell , i % N ) . count , 1 ) ) { case 0 : return ; default : step ( v ) ; } }
          o [ 0 ] = v . x > 0 ? ( cells [ 1 ] . turn * v ) . y : - 1 ; }";
    let words: Vec<_> = source.split(' ').filter(|word| !word.is_empty()).collect();
    let mut kernel = kernel(Bundle::wgsl("", "o"));
    let mut translate = |words: &[&str]| kernel.set_bundle(Bundle::glsl(words.join(" "), "o"))?.translation();
    translate(&words).unwrap();
    for index in 0..words.len() {
        let (mut dropped, mut swapped) = (words.clone(), words.clone());
        dropped.remove(index);
        swapped.swap(index, (index * 7 + 1) % words.len());
        for changed in [dropped, swapped] {
            let Err(error) = translate(&changed) else { continue };
            assert!(error.code() == "compile" && error.to_string().contains(": line "), "{error}: {changed:?}");
        }
    }
}

#[test]
fn a_workgroup_is_held_to_the_devices_limits_only_where_its_size_is_known() {
    let source = |length| {
        format!(
            "override N = 4; var<workgroup> cells: array<f32, {length}>; var<workgroup> unused: array<f32, 60000>;
             @group(0) @binding(0) var<storage, read_write> out: array<f32, 1>;
             @compute @workgroup_size(N) fn main() {{ out[0] = cells[0] + 1; }}"
        )
    };
    assert_eq!(run(&mut kernel(Bundle::wgsl(source("N"), "out")), 1), [1.0]);
    assert!(
        refusal(&mut kernel(Bundle::wgsl(source("50000"), "out"))).contains("in bytes is 200000, past the device's")
    );
}

#[test]
fn a_shader_past_the_limits_is_refused_and_one_within_them_compiles() -> Result<(), Error> {
    let device = gpu();
    let translate = |is_glsl: bool, value: &str| {
        let bundle = if is_glsl {
            let head = "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer O { float o[]; };";
            Bundle::glsl(format!("{head} void main() {{ float x = 1.0; o[0] = {value}; }}"), "o")
        } else {
            let head = "@group(0) @binding(0) var<storage, read_write> o: array<f32>; @compute @workgroup_size(1)";
            Bundle::wgsl(format!("{head} fn main() {{ var x = 1.0; o[0] = {value}; }}"), "o")
        };
        device.kernel(bundle).map(|mut kernel| kernel.translation().map_or_else(|error| error.code(), |_| "ok"))
    };
    for is_glsl in [false, true] {
        assert_eq!(translate(is_glsl, &["x"; 60].join("+"))?, "ok");
        assert_eq!(translate(is_glsl, &["x"; 1000].join("+"))?, "ok");
        assert_eq!(translate(is_glsl, &["x"; 200_000].join("+"))?, "too-large");
        assert_eq!(translate(is_glsl, &format!("{}x{}", "(".repeat(50_000), ")".repeat(50_000)))?, "too-large");
        assert_eq!(translate(is_glsl, &format!("x{}", " ".repeat(1 << 22)))?, "too-large");
    }
    assert_eq!(translate(true, "x; float t[int(o[1])]")?, "compile");
    Ok(())
}
