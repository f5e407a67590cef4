//! Path arithmetic that never touches the disk.

use std::path::{Component, Path, PathBuf};

/// `path` without `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as seen from `base`, with forward slashes on every system. Both are absolute and normal.
pub fn relative(path: &Path, base: &Path) -> String {
    let below = path.to_str().zip(base.to_str()).and_then(|(path, base)| path.strip_prefix(base)?.strip_prefix('/'));
    if let Some(below) = below.filter(|below| !below.is_empty()) {
        return below.to_owned();
    }
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

pub fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yml" || extension == "yaml")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_relative_with_forward_slashes() {
        let base = normalize(Path::new("/a/./b/c/.."));
        assert_eq!(relative(&base.join("x").join("y.yml"), &base), "x/y.yml");
        assert_eq!(relative(Path::new("/a/z.yml"), &base), "../z.yml");
        assert_eq!(relative(&base, &base), ".");
    }
}
