//! `src/ARCHITECTURE.md` lists the modules in the order in which they may import each other.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

fn documented_modules() -> Vec<&'static str> {
    let table = include_str!("../src/ARCHITECTURE.md").split("## ").find(|part| part.starts_with("Modules")).unwrap();
    table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect()
}

/// The modules in what follows `crate::`: a path, or `{one, two}`.
fn modules_named(rest: &str) -> impl Iterator<Item = &str> {
    let paths = rest.strip_prefix('{').map_or(vec![rest], |list| list.split('}').next().unwrap().split(',').collect());
    paths.into_iter().filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn the_map_lists_every_module() {
    let declared =
        include_str!("../src/lib.rs").lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    assert_eq!(BTreeSet::from_iter(declared), BTreeSet::from_iter(documented_modules()));
}

#[test]
fn a_module_imports_only_those_above_it() {
    let (modules, src) = (documented_modules(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let rank = |name: &str| modules.iter().position(|module| *module == name);
    let mut imports = 0;
    for path in WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path()) {
        let top = path.strip_prefix(&src).unwrap().iter().next().and_then(|top| Path::new(top).file_stem());
        let Some(own) = top.and_then(|top| rank(top.to_str()?)).filter(|_| path.extension() == Some("rs".as_ref()))
        else {
            continue;
        };
        for imported in fs::read_to_string(&path).unwrap().split("crate::").skip(1).flat_map(modules_named) {
            assert!(rank(imported).is_some_and(|rank| rank <= own), "{} imports `{imported}`", path.display());
            imports += 1;
        }
    }
    assert!(imports > 100);
}
