fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        // The parser recurses, and the default of 1 MiB does not hold the deepest source that is allowed.
        println!("cargo::rustc-link-arg=-zstack-size=8388608");
    }
}
