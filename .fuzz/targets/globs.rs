#![no_main]

use wflint::glob::{Glob, Subject, check};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, subject) = text.split_once('\n').unwrap_or((text, "main"));
    for error in [Subject::Ref, Subject::Path].into_iter().filter_map(|subject| check(pattern, subject).err()) {
        assert!(pattern.get(error.range.range()).is_some());
    }
    Glob::new(pattern).matches(subject);
});
