//! Names the builds of this crate.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    cfg_aliases::cfg_aliases! {
        browser: { target_arch = "wasm32" },
        // The wasm files of `crates/`.
        library_js: { all(browser, feature = "bindings") },
        compare_js: { all(browser, feature = "compare-bindings") },
        compiler_js: { all(browser, feature = "compiler-bindings") },
        js: { any(library_js, compare_js) },
        // The library and the compiler talk in bytes.
        wire: { any(library_js, compiler_js) },
        comparison: { any(not(browser), compare_js) },
    }
}
