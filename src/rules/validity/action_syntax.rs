use crate::model::FileKind;
use crate::rule::prelude::*;

pub static RULE: Rule =
    rule!("action-syntax", Validity, Error, [OnFile(Findings::report_recorded), OnFile(check_empty)]);

fn check_empty(cx: &Context, out: &mut Findings) {
    if cx.file.kind == FileKind::Action && cx.file.document.root.is_none() && !cx.file.document.is_damaged {
        out.report(cx.file.source.line_span(1), "this action is empty, so every step that uses it fails")
            .help("give it `runs:`");
    }
}
