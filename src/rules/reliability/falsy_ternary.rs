use crate::analysis::Scenario;
use crate::expr::Kind;
use crate::rule::prelude::*;
use crate::schema::Site;

pub static RULE: Rule = rule!("falsy-ternary", Reliability, Warning, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    for expr in site.template.nodes {
        let Kind::Or(operands) = expr.kind else { continue };
        for pair in operands.windows(2) {
            let Kind::And([tests @ .., chosen]) = pair[0].kind else { continue };
            let is_falsy =
                |expr: &crate::expr::Expr| expr.is_literal() && Scenario::any(cx.file).evaluate(expr).truth().is_no();
            // In a condition, `&& false` is how people switch a part off.
            let is_switch = site.is_condition && matches!(chosen.kind, Kind::Bool(_)) && !pair[1].is_literal();
            if is_falsy(chosen) && !is_falsy(&pair[1]) && !is_switch {
                let (value, other) = (site.template.source_of(chosen), site.template.source_of(&pair[1]));
                let test = &site.template.text[tests[0].range.to(tests[tests.len() - 1].range).range()];
                let help = if tests.len() == 1 && test.len() + other.len() < 60 {
                    format!("turn it round: `!({test}) && {other} || {value}`")
                } else {
                    "turn the test round, so that this value comes last".into()
                };
                out.report(
                    site.node.span_of(chosen.range),
                    format!("`{value}` counts as false, so `||` passes over it and this always gives {}", Code(other)),
                )
                .help(help);
            }
        }
    }
}
