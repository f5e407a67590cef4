//! The build script. On a few files, much of a run is the system loading the binary, so Linux links it to load quickly.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The system's libraries that the standard library asks for, and the archives that hold the same.
const ARCHIVES: [(&str, &str); 7] =
    [("gcc_s", "gcc_eh"), ("util", "util"), ("rt", "rt"), ("pthread", "pthread"), ("m", "m"), ("dl", "dl"), ("c", "c")];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/link/hot.ld");
    let variable = |name| env::var(name).unwrap_or_default();
    // Other linkers, such as mold, do not read linker scripts.
    let has_default_linker = variable("RUSTC_LINKER").is_empty() && variable("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if !variable("TARGET").ends_with("linux-gnu") || variable("PROFILE") != "release" || !has_default_linker {
        return Ok(());
    }
    println!("cargo::rustc-link-arg-bins=-T{}/src/link/hot.ld", variable("CARGO_MANIFEST_DIR"));
    let folder = PathBuf::from(variable("OUT_DIR"));
    if variable("TARGET") == variable("HOST") && links_statically(&folder, &variable("RUSTC"))? {
        static_arguments(&folder).iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    } else {
        // With the unwinder linked in, at least libgcc_s is not loaded.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state");
    }
    Ok(())
}

/// A package cannot ask for `crt-static`, so scripts in `folder` stand in for the shared libraries and name the archives.
fn static_arguments(folder: &Path) -> [String; 2] {
    [format!("-L{}", folder.display()), "-static-pie".into()]
}

/// Whether a program that is linked so runs: not every system has the archives.
fn links_statically(folder: &Path, rustc: &str) -> io::Result<bool> {
    for (shared, archive) in ARCHIVES {
        fs::write(folder.join(format!("lib{shared}.so")), format!("GROUP(-l:lib{archive}.a -l:libgcc.a)\n"))?;
    }
    fs::write(folder.join("probe.rs"), "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }\n")?;
    let succeeds =
        |command: &mut Command| command.current_dir(folder).output().is_ok_and(|output| output.status.success());
    let arguments = static_arguments(folder).map(|argument| format!("-Clink-arg={argument}"));
    Ok(succeeds(Command::new(rustc).arg("probe.rs").args(arguments))
        && succeeds(&mut Command::new(folder.join("probe"))))
}
