//! Runs fragment shaders on a device of the CPU backend. www/library/webgl/engine.ts is the other side.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::base::{ElementType, Error, HostSource, Result, Shape};
use crate::compiler::{Answer, Interface, Place, Request};
use crate::device::{Device, RawArray, Storage, Texture};
use crate::engine::{Boxed, SUBMISSION_MICROSECONDS};
use crate::js::{Argument, Data, get};
use crate::kernel::KernelBackend;
use crate::recording::{BufferKind, CustomShader};

type Thrown<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    pub type JsWebGl;
    #[wasm_bindgen(method, getter, js_name = maxLength)]
    fn max_length(this: &JsWebGl) -> f64;
    #[wasm_bindgen(method, catch)]
    fn texture(this: &JsWebGl, element: usize, length: usize) -> Thrown<JsTexture>;
    #[wasm_bindgen(method, catch)]
    fn program(this: &JsWebGl, source: &str, output: &str) -> Thrown<JsProgram>;
    #[wasm_bindgen(method, catch)]
    fn draw(this: &JsWebGl, program: &JsProgram, textures: &Array, flushes: bool) -> Thrown<()>;
    #[wasm_bindgen(method, catch)]
    fn copy(this: &JsWebGl, from: &JsTexture, to: &JsTexture) -> Thrown<()>;
    /// Throws a failure of what was drawn since the last call.
    #[wasm_bindgen(method, catch)]
    fn check(this: &JsWebGl) -> Thrown<()>;
    #[wasm_bindgen(method)]
    fn finished(this: &JsWebGl) -> Promise;

    #[derive(Clone)]
    type JsTexture;
    #[wasm_bindgen(method)]
    fn write(this: &JsTexture, numbers: &JsValue);
    #[wasm_bindgen(method, catch)]
    fn read(this: &JsTexture) -> Thrown<JsValue>;
    #[wasm_bindgen(method)]
    fn free(this: &JsTexture);

    type JsProgram;
    #[wasm_bindgen(method, getter)]
    fn parameters(this: &JsProgram) -> JsValue;
    #[wasm_bindgen(method)]
    fn free(this: &JsProgram);
}

fn relay(thrown: JsValue) -> Error {
    let [code, message] = ["code", "message"].map(|key| get(&thrown, key).as_string().unwrap_or_default());
    Error::relayed(&code, message)
}

struct OwnTexture(JsTexture, Shape);

impl Texture for OwnTexture {
    fn write(&self, source: &HostSource<'_>) -> Result<()> {
        Data::copy(self.1, source).map(|copy| self.0.write(&copy.argument.value))
    }

    fn read(&self) -> Result<HostSource<'static>> {
        Data::read(&Argument::new("the output", self.0.read().map_err(relay)?))?.source()
    }
}

impl Drop for OwnTexture {
    fn drop(&mut self) {
        self.0.free();
    }
}

struct OwnProgram(JsProgram);

impl Drop for OwnProgram {
    fn drop(&mut self) {
        self.0.free();
    }
}

pub(super) struct WebGl {
    device: Device,
    js: JsWebGl,
    program: RefCell<Option<(Weak<CustomShader>, OwnProgram)>>,
    /// The user's DeviceArrays live on the CPU. A run uploads each once, and reads back those that it wrote.
    mirrors: RefCell<Vec<(RawArray, OwnTexture, bool)>>,
    unflushed_microseconds: Cell<u64>,
}

impl WebGl {
    pub(super) fn new(device: Device, js: JsWebGl) -> Self {
        Self {
            device,
            js,
            program: RefCell::default(),
            mirrors: RefCell::default(),
            unflushed_microseconds: Cell::new(0),
        }
    }

    fn new_texture(&self, shape: Shape) -> Result<OwnTexture> {
        Ok(OwnTexture(self.js.texture(shape.element as usize, shape.length).map_err(relay)?, shape))
    }

    fn texture_of(&self, array: &RawArray, is_written: bool) -> Result<JsTexture> {
        let bytes = match array.storage(&self.device, "an array")? {
            Storage::Cpu(bytes) => bytes,
            Storage::Texture(own) => {
                return Ok((&*own as &dyn Any).downcast_ref::<OwnTexture>().expect("ours").0.clone());
            }
            Storage::Gpu(_) => unreachable!("WebGL runs only where WebGPU does not"),
        };
        let mut mirrors = self.mirrors.borrow_mut();
        if let Some((_, mirror, was_written)) = mirrors.iter_mut().find(|(known, ..)| known.is(array)) {
            *was_written |= is_written;
            return Ok(mirror.0.clone());
        }
        let mirror = self.new_texture(array.shape())?;
        mirror.write(&HostSource::Slice(&bytes.items()[array.words()]))?;
        let texture = mirror.0.clone();
        mirrors.push((array.clone(), mirror, is_written));
        Ok(texture)
    }
}

impl KernelBackend for WebGl {
    fn device(&self) -> &Device {
        &self.device
    }

    /// Only WebGL's own compiler can say what a shader takes.
    fn compile(&self, Request { source, wants_spirv, .. }: &Request, output: &str) -> Result<Answer> {
        if *wants_spirv {
            return Err(Error::unsupported("a WebGL shader has no translation"));
        }
        let (program, mut interface) =
            (OwnProgram(self.js.program(source, output).map_err(relay)?), Interface::default());
        for found in Argument::new("", program.0.parameters()).items()? {
            let [name, role, element, count] = found?.fields(["name", "role", "element", "count"])?;
            let name = name.text()?;
            let roles = [
                ("unused", None),
                ("uniform", Some(BufferKind::Uniform)),
                ("texture", Some(BufferKind::ReadOnly)),
                ("output", Some(BufferKind::Writable)),
            ];
            let Some(kind) = role.choice(roles)? else {
                interface.ignored.push(name);
                continue;
            };
            let place = Place::of(source, 0, name.rsplit('.').next().unwrap_or_default());
            interface.push_plain(name, place, kind, ElementType::ALL[element.count(2)?], count.count(usize::MAX)?);
        }
        // A fragment shader has one way in, and is known by its output.
        Ok(Answer {
            interface,
            entry_point: output.into(),
            wgsl: None,
            spirv: Vec::new(),
            workgroup: Default::default(),
        })
    }

    fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.device.check_length(name, length)?;
        Error::check_limit(format_args!("the length of {name}"), length as u64, self.js.max_length() as u64)
    }

    fn zeros(&self, name: &str, shape: Shape) -> Result<RawArray> {
        self.check_length(name, shape.length)?;
        Ok(RawArray::of(&self.device, shape, Storage::Texture(Arc::new(self.new_texture(shape)?))))
    }

    fn launch(&self, shader: &Arc<CustomShader>, arrays: &[RawArray], _: [u32; 3], microseconds: u64) -> Result<()> {
        let (mut program, key) = (self.program.borrow_mut(), Arc::downgrade(shader));
        program.take_if(|(known, _)| !known.ptr_eq(&key));
        let (_, program) = match &mut *program {
            Some(program) => program,
            unset => {
                unset.insert((key, OwnProgram(self.js.program(&shader.source, &shader.entry_point).map_err(relay)?)))
            }
        };
        let textures = arrays.iter().enumerate().map(|(index, array)| self.texture_of(array, index == 0));
        let unflushed = self.unflushed_microseconds.get().saturating_add(microseconds);
        let flushes = unflushed >= SUBMISSION_MICROSECONDS;
        self.unflushed_microseconds.set(if flushes { 0 } else { unflushed });
        self.js.draw(&program.0, &textures.collect::<Result<_>>()?, flushes).map_err(relay)
    }

    fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        self.js.copy(&self.texture_of(from, false)?, &self.texture_of(to, true)?).map_err(relay)
    }

    fn publish(&self) -> Result<()> {
        let mirrors = self.mirrors.take();
        self.js.check().map_err(relay)?;
        mirrors
            .iter()
            .filter(|(.., is_written)| *is_written)
            .try_for_each(|(array, mirror, _)| array.write(&mirror.read()?))
    }

    fn finished(&self) -> Option<Boxed<Result<()>>> {
        // Made at once, so that a rejection counts as handled even if this is never awaited.
        let finished = JsFuture::from(self.js.finished());
        Some(Box::pin(async { finished.await.map(drop).map_err(relay) }))
    }
}
