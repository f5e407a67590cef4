use crate::analysis::{Scenario, is_title_or_group};
use crate::expr::{Expr, Function, Kind, Path, Truth, Value};
use crate::model::{Input, InputType};
use crate::rule::prelude::*;
use crate::schema::Site;

pub static RULE: Rule = rule!("schedule-empty-input", Schedule, Warning, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    let Some(workflow) = cx
        .file
        .workflow()
        .filter(|workflow| !workflow.schedule.is_empty() && !workflow.dispatch_inputs.named.is_empty())
    else {
        return;
    };
    let step = cx.file.step_at(site);
    // A name or a group is as good with a part missing, and a checkout takes an empty `ref` as its default.
    let is_harmless =
        is_title_or_group(site) || site.key == "ref" && step.is_some_and(|step| step.uses_action("actions/checkout"));
    let mut reported: Vec<Path> = Vec::new();
    for expr in site.template.embedded.iter().filter_map(|embedded| embedded.expr).filter(|_| !is_harmless) {
        let reads = site.template.paths().filter(|path| expr.range.contains(path.range()));
        for (path, input) in
            reads.filter_map(|path| Some((path, workflow.dispatch_inputs.named.get(input_name(path)?)?)))
        {
            let Some(default) =
                default_of(input, path).filter(|_| !reported.iter().any(|earlier| earlier.same_as(path)))
            else {
                continue;
            };
            // A condition is itself what lets its job or step run.
            let (job, step) =
                if !site.is_condition { (site.job, step) } else { (site.job.filter(|_| step.is_some()), None) };
            let mut scheduled = cx.scenarios_reaching(job, step).filter(|scenario| scenario.is_on("schedule"));
            let usual = default.text().filter(|_| expr.path().is_some());
            if !scheduled.any(|scenario| differs(site, expr, path, &default, scenario))
                || !site.is_condition && cx.copes_with_empty(site, expr, usual.as_deref()).is_possible()
            {
                continue;
            }
            reported.push(path);
            let shown = input.default.map(|default| default.value);
            let instead = shown.map_or("although a manual run requires it".into(), |default| {
                format!("not its default {}", Code(default))
            });
            let help = match shown {
                Some("true") => format!("write `github.event_name == 'schedule' || {path}`"),
                Some(default) => {
                    format!("repeat the default: {}", Code(&format!("{path} || '{}'", default.replace('\'', "''"))))
                }
                None => format!("give the schedule a value: `{path} || '…'`"),
            };
            out.report(site.node.span_of(path.range()), format!("on a scheduled run `{path}` is empty, {instead}"))
                .related(input.key.focus(), "declared for manual runs only")
                .help(help);
        }
    }
}

fn input_name(path: Path<'_>) -> Option<&str> {
    match path.after("inputs").or(path.after("github.event.inputs"))? {
        [name] => Some(name.text),
        _ => None,
    }
}

/// What a manual run gets, if that acts differently from nothing.
fn default_of(input: &Input, path: Path) -> Option<Value<'static>> {
    match input.default.and_then(|default| default.literal()) {
        Some("" | "false") => None,
        Some("true") if input.kind == InputType::Boolean && path.starts_with("inputs") => Some(Value::Bool(true)),
        Some(default) => Some(Value::String(default.to_owned().into())),
        None => (input.is_required && input.kind != InputType::Boolean).then(|| Value::Symbol("‹input›".into())),
    }
}

fn differs(site: &Site, expr: &Expr, path: Path, default: &Value<'static>, scenario: Scenario) -> bool {
    let assumption = |other: Path| other.same_as(path).then(|| default.clone());
    let (empty, given) = (scenario.evaluate(expr), scenario.assuming(&assumption).evaluate(expr));
    let reads = |part: &Expr| part.path().is_some_and(|read| read.same_as(path));
    // A test of the event shows that the schedule was thought of.
    if expr.any(&|part| part.is_path("github.event_name") || part.is_path("github.event.schedule")) {
        return false;
    }
    // Testing whether a text is there is a guard; testing a flag or for one value is a decision.
    let is_value = |side: &Expr| side.is_literal() && side.string() != Some("") && !matches!(side.kind, Kind::Null);
    let is_compared = |part: &Expr| {
        matches!(part.kind, Kind::Compare(..)) && part.children().any(reads) && part.children().any(is_value)
    };
    let decides = default.text().as_deref() == Some("true") || default.is_known() && expr.any(&is_compared);
    if site.is_condition {
        return decides && empty.truth() != given.truth() && empty.truth().min(given.truth()) == Truth::No;
    }
    let is_pasted = matches!(expr.kind, Kind::Call(Function::FromJson | Function::Format, arguments) if arguments.iter().any(reads));
    let has_fallback = expr.any(&|part| matches!(part.kind, Kind::Or(operands) if operands.iter().any(reads)));
    is_pasted
        || empty.text().is_some_and(|text| text.is_empty()) && given.truth().is_yes()
        || decides && !has_fallback && empty.equals(&given).is_no()
}
