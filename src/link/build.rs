//! The build script. On one file, most of a run is the system loading the binary, so Linux links it to load quickly.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=src/link/hot.ld");
    let variable = |name| env::var(name).unwrap_or_default();
    // Other linkers, such as mold, do not read linker scripts.
    let has_default_linker = variable("RUSTC_LINKER").is_empty() && variable("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if variable("TARGET").ends_with("linux-gnu") && variable("PROFILE") == "release" && has_default_linker {
        // With the unwinder linked in, libgcc_s is not loaded.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state");
        println!("cargo::rustc-link-arg-bins=-T{}/src/link/hot.ld", variable("CARGO_MANIFEST_DIR"));
    }
}
