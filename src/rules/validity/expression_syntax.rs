use crate::expr::{Expr, Function, Kind, Piece, format_pieces};
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::phrase::count;

pub static RULE: Rule =
    rule!("expression-syntax", Validity, Error, [OnFile(Findings::report_recorded), OnExpressions(check_calls)]);

fn check_calls(site: &Site, _: &Context, out: &mut Findings) {
    for expr in site.template.nodes {
        let span = |expr: &Expr| site.node.span_of(expr.range);
        match expr.kind {
            Kind::Call(Function::Format, [pattern @ Expr { kind: Kind::String(text), .. }, arguments @ ..]) => {
                check_format(text, span(pattern), arguments, site, out);
            }
            Kind::Call(Function::FromJson, [json @ Expr { kind: Kind::String(text), .. }]) => {
                if let Some(error) =
                    serde_json::from_str::<serde::de::IgnoredAny>(text).err().filter(|error| !is_tolerated(text, error))
                {
                    out.report(span(json), format!("`fromJSON` cannot read this: {error}"));
                }
            }
            Kind::Call(Function::Case, [pairs @ .., _]) => {
                if let Some(test) =
                    pairs.iter().step_by(2).find(|test| test.is_literal() && !matches!(test.kind, Kind::Bool(_)))
                {
                    out.report(span(test), "a condition of `case()` must be true or false")
                        .help("compare something with it, as in `github.ref_name == 'main'`");
                }
            }
            Kind::Call(function, [argument, ..])
                if function.is_status() && (site.step.is_some() || site.job.is_none()) =>
            {
                out.report(span(argument), format!("in a step, `{}()` takes no arguments", function.name()))
                    .help("test `steps.ID.outcome` for one step");
            }
            _ => {}
        }
    }
}

fn check_format(pattern: &str, span: Span, values: &[Expr], site: &Site, out: &mut Findings) {
    let Some(pieces) = format_pieces(pattern) else {
        out.report(span, "this `format` pattern has a stray brace")
            .help("write `{0}`, `{1}` for arguments, and `{{` or `}}` for a brace");
        return;
    };
    let asked =
        || pieces.iter().filter_map(|piece| if let Piece::Argument(index) = piece { Some(*index) } else { None });
    if let Some(index) = asked().find(|&index| index >= values.len()) {
        let given = count(values.len(), "value");
        out.report(span, format!("this `format` pattern asks for `{{{index}}}`, and the call gives it {given}"))
            .help("they count from `{0}`");
    } else if let Some(index) = (0..values.len()).find(|&index| !asked().any(|used| used == index)) {
        out.report(
            site.node.span_of(values[index].range),
            format!("the `format` pattern has no `{{{index}}}`, so this value is left out"),
        )
        .severity(Warning)
        .help("put it in the pattern, or remove it");
    }
}

/// GitHub's JSON reader also takes single quotes, bare keys, comments and a last comma.
fn is_tolerated(json: &str, error: &serde_json::Error) -> bool {
    let message = error.to_string();
    let ends_in_comma = json.split(',').skip(1).any(|after| after.trim_start().starts_with([']', '}']));
    !error.is_eof()
        && (json.contains(['\'', '\n'])
            || json.contains("/*")
            || ends_in_comma
            || message.starts_with("key must")
            || message.starts_with("recursion"))
}
