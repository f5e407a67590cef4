#![no_main]

use wflint::source::{Source, Span};
use wflint::yaml::{self, Node};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, arena) = (Source::new("fuzz.yml", text), bumpalo::Bump::new());
    let document = yaml::load(&source, &arena, &|_, _| 0);
    let spans = document.problems.iter().map(|problem| problem.span);
    spans.chain(document.comments.iter().map(|comment| comment.span)).for_each(|span| assert_within(text, span));
    document.root.into_iter().for_each(|root| walk(text, root));
});

fn assert_within(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?}");
}

fn walk(text: &str, node: &Node) {
    assert_within(text, node.written);
    if node.is_alias() {
        return;
    }
    for (at, character) in node.text().unwrap_or_default().char_indices().take(64) {
        assert_within(text, node.span_of(Span::new(at, at + character.len_utf8())));
    }
    let children = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]);
    children.chain(node.items()).for_each(|child| walk(text, child));
}
