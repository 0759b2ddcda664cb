//! The shape of the source, as docs/architecture.md gives it.

use std::path::{Path, PathBuf};

/// Each may import only those before it, so there is no cycle among them.
const LAYERS: [&str; 14] = [
    "base",
    "tuning",
    "recording",
    "engine",
    "compiler",
    "device",
    "kernel",
    "loops",
    "graph",
    "js",
    "ops",
    "tuner",
    "compare",
    "web",
];

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let is_source = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let code = |text: String| {
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    Vec::from_iter(is_source.then(|| (path.to_owned(), code(std::fs::read_to_string(path).unwrap()))))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_layer_imports_only_those_below_it() {
    for entry in root().join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "tests"].contains(&name) {
            continue;
        }
        let mut allowed = LAYERS[..=LAYERS.iter().position(|layer| *layer == name).expect(name)].to_vec();
        // It gives plain data, and executes nothing.
        allowed.retain(|layer| name != "compiler" || *layer != "engine");
        for (file, code) in sources(&path) {
            for after in code.split("crate::").skip(1) {
                let imported = after.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(allowed.contains(&imported), "{file:?} imports crate::{}", after.lines().next().unwrap());
            }
        }
    }
}

#[test]
fn no_module_is_included_by_path_and_dead_code_shows() {
    for (file, code) in [sources(&root().join("src")), sources(&root().join("crates"))].concat() {
        assert!(!code.contains("path = \"") && !code.contains("allow(dead_code"), "{file:?}");
    }
}

#[test]
fn only_a_jobs_own_file_asks_which_job_it_is() {
    for (file, code) in [sources(&root().join("src/compare")), sources(&root().join("src/web"))].concat() {
        let is_definition = file.ends_with("workload.rs") || file.parent().unwrap().ends_with("jobs");
        assert!(is_definition || !code.contains("Job::"), "{file:?}");
    }
}
