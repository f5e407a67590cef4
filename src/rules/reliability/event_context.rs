use crate::analysis::Scenario;
use crate::data::events;
use crate::expr::{Expr, Function, Kind, Path};
use crate::model::Text;
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::phrase::code_list;

pub static RULE: Rule = rule!("event-context", Reliability, Warning, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    let Some(workflow) = cx.file.workflow().filter(|workflow| workflow.knows_its_events()) else { return };
    let is_absent = |path: Path| {
        property(path).is_some_and(|property| {
            let mut providers = events::providing(property).peekable();
            providers.peek().is_some() && !providers.any(|event| workflow.has_trigger(event.name))
        })
    };
    if !site.template.paths().any(is_absent) {
        return;
    }
    let text = Text { node: site.node, value: site.template.text, template: Some(site.template) };
    let step = cx.file.step_at(site).filter(|_| !site.is_condition);
    let scenarios: Vec<Scenario> =
        cx.scenarios_reaching(site.job.filter(|_| !site.is_condition || site.step.is_some()), step).collect();
    if site.is_condition && (cx.is_never_true(text) || cx.names_unknown_entry(text)) {
        return;
    }
    for expr in site.template.embedded.iter().filter_map(|embedded| embedded.expr) {
        let unguarded = scenarios.iter().find_map(|scenario| first_bare_read(expr, scenario, &is_absent));
        let Some(path) = unguarded.filter(|_| site.is_condition || !cx.copes_with_empty(site, expr, None).is_yes())
        else {
            continue;
        };
        let triggers = code_list(workflow.triggers.iter().map(|trigger| trigger.event.name), "or");
        let providers =
            code_list(property(path).into_iter().flat_map(events::providing).map(|event| event.name).take(4), "or");
        out.report(
            site.node.span_of(path.range()),
            format!("`{path}` is always empty here: no {triggers} event has it"),
        )
        .help(format!("it comes with {providers}; add that trigger, give a fallback with `||`, or remove it"));
    }
}

/// The property of the event's payload that a path depends on.
fn property(path: Path<'_>) -> Option<&str> {
    if path.is_any(&["github.head_ref", "github.base_ref"]) {
        Some("number")
    } else {
        path.after("github.event")?.first().map(|name| name.text)
    }
}

/// The first absent path that evaluation reaches with no alternative beside it.
fn first_bare_read<'a>(
    expr: &'a Expr<'a>,
    scenario: &Scenario<'a>,
    is_absent: &dyn Fn(Path) -> bool,
) -> Option<Path<'a>> {
    let first = |operands: &mut dyn Iterator<Item = &'a Expr<'a>>| {
        operands.filter_map(|operand| first_bare_read(operand, scenario, is_absent)).next()
    };
    match expr.kind {
        Kind::Path(path) => Some(path).filter(|&path| is_absent(path)),
        Kind::Or(operands) if operands.iter().all(|operand| operand.path().is_some_and(is_absent)) => {
            first(&mut operands.iter())
        }
        Kind::Or(_) | Kind::Call(Function::Case, _) => None,
        // `a && b` reads `b` only if `a` holds.
        Kind::And(operands) => first(
            &mut operands.iter().take(
                operands
                    .iter()
                    .position(|operand| scenario.evaluate(operand).truth().is_no())
                    .map_or(usize::MAX, |last| last + 1),
            ),
        ),
        _ => first(&mut expr.children()),
    }
}
