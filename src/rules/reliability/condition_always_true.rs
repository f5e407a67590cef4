use bumpalo::Bump;

use crate::analysis::for_each_test;
use crate::diagnostic::Edits;
use crate::expr::{self, Expr, Kind, Template};
use crate::rule::prelude::*;
use crate::schema::Site;

pub static RULE: Rule = rule!("condition-always-true", Reliability, Error, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    if !site.is_condition || site.template.is_broken() {
        return;
    }
    match site.template.whole() {
        Some(expr) => for_each_test(expr, false, &mut |test, _| check_alternatives(test, site, cx, out)),
        None if has_text_around(site.template) => {
            let finding = out.report(
                site.node.focus(),
                "text stands outside `${{ }}`, so this condition is a string that is not empty, and always true",
            );
            let joined = as_one_expression(site.template);
            finding.help(
                joined.as_ref().map_or("put the whole condition in one `${{ }}`".into(), |joined| {
                    format!("write {}", Code(joined))
                }),
            );
            finding.fix(Safe, rewrite(site, joined, cx));
        }
        None => {}
    }
}

fn has_text_around(template: &Template) -> bool {
    let inside: usize = template.embedded.iter().map(|embedded| embedded.range.len()).sum();
    !template.embedded.is_empty() && inside < template.text.trim_end_matches('\n').len()
}

/// The condition with its inner braces gone, if that parses.
fn as_one_expression(template: &Template) -> Option<String> {
    let (mut joined, mut copied) = (String::new(), 0);
    for embedded in template.embedded {
        let (before, after) = (&template.text[copied..embedded.range.start()], &template.text[embedded.range.end()..]);
        let is_quoted = before.ends_with('\'') && after.starts_with('\'');
        joined.push_str(&before[..before.len() - usize::from(is_quoted)]);
        if joined.matches('\'').count() % 2 == 1 {
            return None;
        }
        let expr = embedded.expr?;
        let is_beside_logic = |text: &str| {
            text.is_empty()
                || ["&&", "||"].iter().any(|operator| text.starts_with(operator) || text.ends_with(operator))
        };
        let binds_loosely = match expr.kind {
            Kind::And(_) | Kind::Or(_) => template.text.trim().len() > embedded.range.len(),
            Kind::Compare(..) => {
                !is_beside_logic(
                    &joined.trim()[joined.trim().floor_char_boundary(joined.trim().len().saturating_sub(2))..],
                ) || !is_beside_logic(&after.trim()[..after.trim().floor_char_boundary(2)])
            }
            _ => false,
        };
        let inner = template.text[embedded.range.start() + Template::OPENER.len()..embedded.range.end() - 2].trim();
        joined.push_str(&if binds_loosely { format!("({inner})") } else { inner.to_owned() });
        copied = embedded.range.end() + usize::from(is_quoted);
    }
    let joined = (joined + &template.text[copied..]).trim().to_owned();
    let arena = Bump::new();
    let is_sound = expr::parse(&joined, Span::new(0, joined.len()), &arena).is_ok_and(|expr| {
        !expr.any(&|part| {
            part.path().is_some_and(|path| crate::data::contexts::Contexts::named(path.context()).is_none())
        })
    });
    is_sound.then(|| format!("${{{{ {joined} }}}}"))
}

fn rewrite(site: &Site, joined: Option<String>, cx: &Context) -> Edits {
    let joined = joined.ok_or("the text does not make one expression with the parts in braces")?;
    let whole = Span::new(0, site.template.text.trim_end_matches('\n').len());
    if joined.contains('\n') {
        return Err("the condition spans several lines");
    }
    Ok(vec![cx.file.editor().replace_in(site.node, whole, &joined)?])
}

fn check_alternatives(test: &Expr, site: &Site, cx: &Context, out: &mut Findings) {
    let Kind::Or(operands) = test.kind else { return };
    let subject = if site.template.whole().is_some_and(|whole| whole.range == test.range) {
        "the condition"
    } else {
        "this `||`"
    };
    let is_bare_value = |pair: &[Expr]| match pair[1].kind {
        Kind::String(text) => !text.is_empty(),
        Kind::Number(number) => number != 0.0 && pair[0].as_equality().is_some(),
        _ => false,
    };
    if let Some(index) = operands.windows(2).position(is_bare_value) {
        let bare = &operands[index + 1];
        let finding = out
            .report(site.node.span_of(bare.range), format!("this value by itself is always true, and so is {subject}"));
        match operands[index].as_equality().filter(|(comparison, ..)| *comparison == expr::Comparison::Equal) {
            Some((_, path, _)) => {
                let compared = format!("{} == ", &site.template.text[path.range().range()]);
                let edit = cx.file.editor().replace_in(site.node, Span::empty(bare.range.start()), &compared);
                finding.help(format!("write {}", Code(&(compared.clone() + site.template.source_of(bare)))));
                finding.fix(
                    Safe,
                    edit.map(|edit| vec![edit]).and_then(|edits| {
                        if compared.contains('[') { Err("the value is looked up by index") } else { Ok(edits) }
                    }),
                );
            }
            None => {
                finding.help("compare the value: `(a || 'default') == 'wanted'`");
            }
        }
    } else if let Some((first, second)) = cx.tautology_in(operands) {
        out.report(
            site.node.span_of(second.range),
            format!("every value differs from at least one of these two, so {subject} is always true"),
        )
        .related(site.node.span_of(first.range), "the other test")
        .help("join them with `&&`");
    }
}
