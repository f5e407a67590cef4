use crate::data::contexts::Contexts;
use crate::expr::{Function, Kind, Name};
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::nearest;
use crate::text::phrase::code_list;

pub static RULE: Rule = rule!("expression-context", Validity, Error, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    if site.allowed == Contexts::NONE {
        return check_literal_key(site, out);
    }
    for expr in site.template.nodes {
        match expr.kind {
            Kind::Path(path) => check_context(path.0[0], path.0.len() == 1, site, cx, out),
            Kind::Call(function, _) if function.is_status() && !site.allowed.has(Contexts::STATUS_FUNCTIONS) => {
                out.report(site.node.span_of(expr.range), format!("`{}()` works only in an `if:`", function.name()))
                    .help("elsewhere, read `job.status` or `needs.ID.result`");
            }
            Kind::Call(Function::HashFiles, _) if !site.allowed.has(Contexts::HASH_FILES) => {
                out.report(site.node.span_of(expr.range), "`hashFiles()` works only in a step, where there are files")
                    .help("compute it in a step, and hand it on as an output");
            }
            _ => {}
        }
    }
}

fn check_literal_key(site: &Site, out: &mut Findings) {
    let Some(first) =
        site.template.embedded.first().filter(|first| first.expr.is_some() && site.template.literal().is_none())
    else {
        return;
    };
    let span = site.node.span_of(first.range);
    if site.key == "name" && site.section.is_empty() {
        out.report(span, "GitHub does not evaluate expressions in `name`")
            .severity(Warning)
            .help("use `run-name` for a title that is computed");
        return;
    }
    let finding = out.report(span, format!("GitHub allows no expression in {}", Code(site.key)));
    match site.key {
        "shell" => finding.help("put it in the job's `defaults.run.shell`, which allows one"),
        "uses" => finding.help("write one step or job for each choice, each with its own `if:`"),
        "description" => finding.help("GitHub reads `${{` even in a description; drop the `$`"),
        _ => finding.help("write the value out"),
    };
}

fn check_context(name: Name, is_alone: bool, site: &Site, cx: &Context, out: &mut Findings) {
    let context = Contexts::named(name.text);
    if context.is_some_and(|context| site.allowed.has(context)) {
        return;
    }
    let span = site.node.span_of(name.range);
    let Some(context) = context else {
        let finding = out.report(span, format!("there is no context {}", Code(name.text))).admits(name.text);
        match nearest(name.text, Contexts::ALL.names().chain(["true", "false", "null"])) {
            Some(meant) => finding.did_you_mean(name.text, meant),
            None if is_alone && name.text.bytes().all(|byte| !byte.is_ascii_lowercase()) => {
                finding.help(format!("for a variable, write `env.{}`", name.text))
            }
            None if is_alone && Function::named(name.text).is_some() => {
                finding.help(format!("a function needs its parentheses: `{}()`", name.text))
            }
            None if is_alone => finding.help(format!("for text, write it in single quotes: `'{}'`", name.text)),
            None => finding.help(format!("here there are {}", code_list(site.allowed.names(), "and"))),
        };
        return;
    };
    let help = match context {
        _ if cx.file.action().is_some() && site.key != "default" => "pass the value in as an input".into(),
        Contexts::SECRETS if site.is_condition && site.step.is_some() => {
            "put the secret in the job's `env`, and test that variable".into()
        }
        Contexts::ENV if site.step.is_none() => {
            "no variables exist yet when GitHub reads this key; use `vars`, or an earlier job's output".into()
        }
        Contexts::MATRIX if site.is_condition => {
            "a job's `if:` is read before its matrix; test it in the steps, or use `exclude`".into()
        }
        _ => format!("here there are {}", code_list(site.allowed.names(), "and")),
    };
    let key =
        if matches!(site.section, "env" | "with" | "outputs" | "secrets" | "matrix") { site.section } else { site.key };
    out.report(span, format!("`{}` is not available in this {}", name.text, Code(key))).help(help);
}
