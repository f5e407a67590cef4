#![no_main]

use wflint::expr::{Path, Scope, Template, Value, evaluate};

struct Mixed;

impl<'a> Scope<'a> for Mixed {
    fn lookup(&self, path: Path<'a>) -> Value<'a> {
        if path.context().len().is_multiple_of(2) { Value::UNKNOWN } else { path.context().into() }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (arena, mut errors) = (bumpalo::Bump::new(), Vec::new());
    let template = Template::parse(text, true, &arena, &mut errors);
    assert_eq!(template.is_broken(), !errors.is_empty());
    let ranges = errors.iter().map(|error| error.range).chain(template.nodes.iter().map(|expr| expr.range));
    ranges.for_each(|range| assert!(text.get(range.range()).is_some()));
    template.rewritten_length();
    template.embedded.iter().filter_map(|embedded| embedded.expr).for_each(|expr| drop(evaluate(expr, &Mixed)));
});
