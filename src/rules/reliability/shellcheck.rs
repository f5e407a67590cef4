use crate::rule::prelude::*;
use crate::shell::Script;
use crate::source::{Position, Source};

pub static RULE: Rule = rule!("shellcheck", Reliability, Warning, [OnStep(check)]);

/// What ShellCheck cannot know of a step: its `env`, the files it sources, and that `${{ }}` is no constant.
const BLIND_SPOTS: [u32; 13] = [1090, 1091, 1128, 2043, 2050, 2078, 2153, 2154, 2157, 2170, 2193, 2194, 2195];

fn check(step: &Step, cx: &Context, out: &mut Findings) {
    let Some((shellcheck, text)) = cx.shellcheck.and_then(|shellcheck| Some((shellcheck, cx.standalone_script(step)?)))
    else {
        return;
    };
    let remarks = shellcheck.remarks(&text);
    let header = text.find('\n').map_or(0, |end| end + 1);
    let standalone = Source::new("", text);
    let offset = |line, column| standalone.offset(Position { line, column }).saturating_sub(header);
    for remark in remarks.iter().filter(|remark| !BLIND_SPOTS.contains(&remark.code)) {
        let range = Span::new(offset(remark.line, remark.column), offset(remark.end_line, remark.end_column));
        if is_about_an_expression(&step.as_bash, range) {
            continue;
        }
        let severity = match remark.level.as_str() {
            "error" => Error,
            "warning" => Warning,
            _ => Note,
        };
        out.report(step.script_span(range), format!("SC{}: {}", remark.code, remark.message)).severity(severity).help(
            format!(
                "see https://www.shellcheck.net/wiki/SC{0}, or silence it with `# shellcheck disable=SC{0}`",
                remark.code
            ),
        );
    }
}

fn is_about_an_expression(script: &Script, range: Span) -> bool {
    script
        .expansions_in(range)
        .iter()
        .any(|expansion| expansion.variable.is_none() && expansion.range.len() + 2 >= range.len())
}
