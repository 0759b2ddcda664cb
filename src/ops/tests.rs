//! What holds for every operation, and needs no adapter.

use naga::valid::{Capabilities, GlobalUse, ValidationFlags, Validator};
use naga::{AddressSpace, StorageAccess, TypeInner};

use crate::recording::{Access, Dispatch, Operation, Recording, Setting, Shader};

type Calls = Vec<(Box<dyn Operation>, Setting)>;

fn boxed(calls: Vec<(impl Operation, Setting)>) -> Calls {
    calls.into_iter().map(|(operation, setting)| (Box::new(operation) as _, setting)).collect()
}

fn shaders(recording: &Recording) -> Vec<Shader> {
    let mut shaders: Vec<_> = recording.dispatches().map(|dispatch| dispatch.shader.clone()).collect();
    shaders.dedup();
    shaders
}

/// A call for each combination of shaders that any call takes.
fn every_call() -> Calls {
    let mut calls = [
        boxed([1, 1024, 1025, 2049, 4097, 70_000, 1 << 22].map(super::sort::tests::every_sort).concat()),
        boxed([1, 2049, 70_000, 1 << 22].map(super::sort::tests::every_wide_sort).concat()),
        boxed(super::sort::tests::in_part([1, 4097, 1 << 22].map(super::sort::tests::every_sort).concat())),
        boxed(super::sort::tests::in_part(super::sort::tests::every_wide_sort(1 << 22))),
        boxed(super::gather::tests::every_gather()),
        boxed(super::matmul::tests::every_product()),
        boxed(super::scan::tests::every_scan()),
        boxed(vec![(crate::engine::Shift { starts: [1, 0], count: 9 }, super::gather::tests::every_gather()[0].1)]),
        boxed(super::top_k::tests::every_top_k()),
    ]
    .into_iter()
    .flatten()
    .collect::<Calls>();
    let mut seen = std::collections::HashSet::new();
    calls.retain(|(operation, setting)| seen.insert(shaders(&operation.record(*setting))));
    calls
}

fn every_variant() -> Vec<Dispatch> {
    let mut seen = std::collections::HashSet::new();
    let recordings = every_call().into_iter().map(|(operation, setting)| operation.record(setting));
    let dispatches = recordings.flat_map(|recording| recording.dispatches().cloned().collect::<Vec<_>>());
    dispatches.filter(|dispatch| seen.insert(dispatch.shader.clone())).collect()
}

/// With nothing optional allowed.
fn validate(source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

#[test]
fn every_shader_is_valid_and_takes_what_its_dispatch_gives() {
    for Dispatch { shader, params, bindings, .. } in every_variant() {
        assert!(!shader.has_stray_marker(), "{}", shader.name);
        validate(&shader.unrolled());
        let (module, info) = validate(&shader.source());
        let type_name = |ty: naga::Handle<naga::Type>| match &module.types[ty].inner {
            TypeInner::Scalar(naga::Scalar::U32) => "u32",
            TypeInner::Scalar(naga::Scalar::F32) => "f32",
            _ => module.types[ty].name.as_deref().unwrap(),
        };
        for (handle, variable) in module.global_variables.iter() {
            let Some(at) = variable.binding.filter(|_| info.get_entry_point(0)[handle] != GlobalUse::empty()) else {
                continue;
            };
            if let AddressSpace::Storage { access } = variable.space {
                let writes = matches!(bindings[at.binding as usize - 1], Access::Write(_));
                assert_eq!(access.contains(StorageAccess::STORE), writes, "{:?} of {}", variable.name, shader.name);
                continue;
            }
            let TypeInner::Struct { members, span } = &module.types[variable.ty].inner else { panic!("no struct") };
            let declared =
                members.iter().map(|it| (it.name.as_deref().unwrap(), type_name(it.ty), it.offset as usize / 4));
            let given = params.fields.iter().map(|&(name, ty, word)| (name, ty, word + 1));
            let given: Vec<_> = [("first_group", "u32", 0)].into_iter().chain(given).collect();
            assert_eq!((at.binding, declared.collect::<Vec<_>>()), (0, given), "{}", shader.name);
            assert_eq!(*span as usize, 4 * (1 + params.words.len()), "{}", shader.name);
        }
    }
}

#[test]
fn every_file_of_shaders_is_in_some_variant() {
    let mut sources: Vec<_> = every_variant().iter().map(|dispatch| dispatch.shader.source()).collect();
    // Only the browser's library runs loops, so no native build can record this one.
    assert!(include_str!("../engine/statuses.rs").contains(r#"wgsl!("status/keep")"#));
    sources.push(include_str!("../../shaders/status/keep.wgsl").into());
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")];
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            match std::fs::read_to_string(&path) {
                Ok(file) => assert!(sources.iter().any(|source| source.contains(&file)), "{path:?}"),
                Err(_) => folders.push(path),
            }
        }
    }
}

#[test]
fn every_trial_runs_the_shaders_of_its_call_on_a_small_input() {
    for (operation, setting) in every_call() {
        let description = operation.trial(setting.tuning).expect("every operation has a known answer");
        let trial = description.answer(setting).unwrap();
        let tried = shaders(&description.record(setting));
        for shader in shaders(&operation.record(setting)) {
            assert!(tried.contains(&shader), "{} is not tried:\n{}", shader.name, shader.source());
        }
        let bytes: usize = trial.arguments.iter().map(|argument| argument.items::<u8>().len()).sum();
        assert!(bytes < 1 << 20, "{bytes} bytes for {}", description.name);
        let outputs = &trial.arguments[trial.arguments.len() - trial.expected.len()..];
        assert!(
            outputs.iter().zip(&trial.expected).all(|(before, after)| before.items::<u32>() != after.items::<u32>())
        );
    }
}
