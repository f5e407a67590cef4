use std::rc::Rc;

use crate::analysis::types::{Missing, Type, TypeScope};
use crate::data::contexts::Contexts;
use crate::expr::{Comparison, Expr, Function, Kind, Value};
use crate::rule::prelude::*;
use crate::schema::Site;

pub static RULE: Rule = rule!("expression-type", Validity, Error, [OnFile(check)]);

fn check(cx: &Context, out: &mut Findings) {
    for sites in cx.file.sites.chunk_by(|a, b| a.job == b.job) {
        let job = cx.file.job(sites[0].job);
        let reads_matrix = sites.iter().any(|site| site.template.paths().any(|path| path.starts_with("matrix")));
        let matrix = job.filter(|_| reads_matrix).map_or(Type::Any, |job| Type::of_matrix(job.matrix.as_ref()));
        let mut scope = TypeScope { analysis: cx, job, step: None, matrix };
        for site in sites {
            scope.step = site.step;
            Checker { scope: &scope, site, cx, out }.check_site();
        }
    }
}

struct Checker<'a, 'c, 'f> {
    scope: &'c TypeScope<'a>,
    site: &'a Site<'a>,
    cx: &'a Context<'a>,
    out: &'c mut Findings<'f>,
}

impl<'a> Checker<'a, '_, '_> {
    fn span(&self, expr: &Expr) -> Span {
        self.site.node.span_of(expr.range)
    }

    fn code(&self, expr: &Expr) -> Code<'a> {
        Code(self.site.template.source_of(expr))
    }

    fn check_site(&mut self) {
        let (site, wanted) = (self.site, self.site.wanted);
        for expr in site.template.embedded.iter().filter_map(|embedded| embedded.expr) {
            let found = self.type_of(expr);
            let is_whole = site.template.whole().is_some();
            let fits = match &found {
                _ if site.is_condition => true,
                _ if !is_whole => !found.is_collection(),
                Type::Any | Type::Null => true,
                Type::Text => wanted.text,
                Type::Bool => wanted.text || wanted.boolean,
                Type::Number => wanted.text || wanted.number,
                Type::Primitive => wanted.text || wanted.boolean || wanted.number,
                _ => {
                    if found.is_list() {
                        wanted.list
                    } else {
                        wanted.mapping
                    }
                }
            };
            if fits {
                continue;
            }
            let needed = if is_whole { wanted.describe() } else { "text".into() };
            let help = if found.is_primitive() {
                "turn text into the right type with `fromJSON()`"
            } else {
                "pick one property, or make text of it with `toJSON()` or `join()`"
            };
            self.out
                .report(
                    self.span(expr),
                    format!("{} is {}, where GitHub needs {needed}", self.code(expr), found.describe()),
                )
                .help(help);
        }
    }

    fn type_of(&mut self, expr: &'a Expr<'a>) -> Type<'a> {
        match expr.kind {
            Kind::Null => Type::Null,
            Kind::Bool(_) => Type::Bool,
            Kind::Number(_) => Type::Number,
            Kind::String(_) => Type::Text,
            Kind::Path(path) => {
                // A context that is not allowed here has its finding already.
                let context = Contexts::named(path.context()).filter(|&context| self.site.allowed.has(context));
                let root = context.map_or(Type::Any, |context| self.scope.context(context));
                path.0[1..].iter().fold(root, |owner, name| self.property(&owner, name.text, name.range, expr))
            }
            Kind::Index(base, index) => self.index(base, index, expr),
            Kind::Star(base) => match self.type_of(base) {
                Type::List(item) | Type::Map(item) => Type::Filtered(item),
                _ => Type::Filtered(Rc::new(Type::Any)),
            },
            Kind::Not(inner) => {
                self.type_of(inner);
                Type::Bool
            }
            Kind::Compare(comparison, left, right) => {
                self.compare(comparison, left, right, expr);
                Type::Bool
            }
            Kind::And(operands) | Kind::Or(operands) => {
                let others = operands.iter().filter(|operand| !matches!(self.type_of(operand), Type::Bool)).count();
                if others == 0 { Type::Bool } else { Type::Any }
            }
            Kind::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn property(&mut self, owner: &Type<'a>, name: &str, range: Span, whole: &Expr) -> Type<'a> {
        self.scope.property(owner, name).unwrap_or_else(|missing| {
            let Missing { reason, meant, help, declared, may_be_new } = *missing;
            let is_optional = self.is_optional_matrix_value(whole);
            let finding = self.out.report(
                self.site.node.span_of(range),
                format!("{} is always empty: {reason}", Code(self.site.template.source_of(whole))),
            );
            finding.help = help.map(Into::into);
            if let Some(meant) = meant {
                finding.did_you_mean(name, &meant);
                // The step would get a secret that it has never had.
                if whole.is_in_context(&["secrets"]) {
                    finding.needs_review();
                }
            } else if is_optional {
                finding.severity(Note);
            }
            if let Some((source, span)) = declared {
                finding.related_in(&source, span, "declared here");
            }
            if may_be_new {
                finding.admits(name);
            }
            Type::Any
        })
    }

    /// `matrix.extra || ''` is written for legs that lack the value, and does no harm once all do.
    fn is_optional_matrix_value(&self, read: &Expr) -> bool {
        let leads = |expr: &&Expr| matches!(expr.kind, Kind::And([first, ..]) | Kind::Or([first, ..]) if first.range == read.range);
        read.is_in_context(&["matrix"])
            && self.scope.job.is_some_and(|job| job.matrix.is_some())
            && self.site.template.nodes.iter().any(leads)
    }

    fn index(&mut self, base: &'a Expr<'a>, index: &'a Expr<'a>, whole: &Expr) -> Type<'a> {
        let owner = self.type_of(base);
        if let Some(name) = index.string() {
            let is_quoted = self.site.template.source_of(index).starts_with('\'');
            let range = if is_quoted { Span::new(index.range.start() + 1, index.range.end() - 1) } else { index.range };
            return self.property(&owner, name, range, whole);
        }
        let key = self.type_of(index);
        // A map written out may well have `true` or `1` for a key.
        if owner.is_object() && !matches!(owner, Type::Fields(_)) && matches!(key, Type::Bool | Type::Number) {
            self.out
                .report(
                    self.span(index),
                    format!(
                        "{} has names for keys, and this is {}, so the look-up finds nothing",
                        self.code(base),
                        key.describe()
                    ),
                )
                .severity(Warning);
        }
        match owner {
            Type::List(item) | Type::Map(item) => Type::clone(&item),
            _ => Type::Any,
        }
    }

    fn compare(&mut self, comparison: Comparison, left: &'a Expr<'a>, right: &'a Expr<'a>, whole: &Expr) {
        let sides = [(left, self.type_of(left)), (right, self.type_of(right))];
        let verdict = if comparison == Comparison::NotEqual { "true" } else { "false" };
        for [(expr, found), (other, other_type)] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
            let is_word = other.string().is_some_and(|text| Value::from(text).number().is_nan());
            let (problem, better) = match (found, other.kind) {
                // `object != ''` is a common way to ask whether it is there.
                _ if found.is_collection()
                    && other_type.is_primitive()
                    && !matches!(other.kind, Kind::Null | Kind::String("")) =>
                {
                    (format!("is {}, so this is always {verdict}", found.describe()), None)
                }
                (Type::Bool | Type::Null, _) if !comparison.is_equality() => {
                    (format!("is {}, which has no order", found.describe()), None)
                }
                _ if !comparison.is_equality() || self.has_other_spelling(expr, whole) => continue,
                (Type::Bool, Kind::String(text)) if is_word && !expr.is_literal() => (
                    format!("is a boolean and equals no text, so this is always {verdict}"),
                    Some(text.to_lowercase()).filter(|text| text == "true" || text == "false"),
                ),
                (Type::Text, Kind::Bool(value)) if expr.path().is_some() && !expr.is_in_context(&["matrix"]) => (
                    format!("is text, and the text `'{value}'` does not equal the boolean `{value}`"),
                    Some(format!("'{value}'")),
                ),
                _ => continue,
            };
            let finding = self.out.report(
                self.site.node.span_of(whole.range),
                format!("{} {problem}", Code(self.site.template.source_of(expr))),
            );
            finding.severity(Warning);
            if let Some(better) = better {
                finding.help(format!("compare it with `{better}`")).fix(
                    Unsafe,
                    self.cx.file.editor().replace_in(self.site.node, other.range, &better).map(|edit| vec![edit]),
                );
            }
            return;
        }
    }

    /// `x == true || x == 'true'` covers both types on purpose.
    fn has_other_spelling(&self, expr: &Expr, comparison: &Expr) -> bool {
        let mut others = self
            .site
            .template
            .nodes
            .iter()
            .take(512)
            .filter(|other| other.range != comparison.range)
            .filter_map(|other| other.as_equality());
        let own = comparison.as_equality().map(|(_, _, literal)| literal.string().is_some());
        expr.path().is_some_and(|path| {
            others.any(|(_, other, literal)| other.same_as(path) && Some(literal.string().is_some()) != own)
        })
    }

    fn call(&mut self, function: Function, arguments: &'a [Expr<'a>]) -> Type<'a> {
        for (position, argument) in arguments.iter().enumerate() {
            let found = self.type_of(argument);
            let is_misfit = match function {
                Function::StartsWith | Function::EndsWith | Function::Format | Function::HashFiles => {
                    found.is_collection()
                }
                Function::Contains | Function::Join => found.is_object() && position == 0,
                _ => false,
            };
            if is_misfit {
                self.out
                    .report(
                        self.span(argument),
                        format!(
                            "{} is {}, which `{}()` cannot look into",
                            self.code(argument),
                            found.describe(),
                            function.name()
                        ),
                    )
                    .severity(Warning)
                    .help("pick one property, or make text of it with `toJSON()`");
            }
        }
        match (function, arguments) {
            (Function::FromJson, [json]) => json
                .string()
                .and_then(|text| Value::from_json(text).ok())
                .map_or(Type::Any, |value| Type::of(&[&value])),
            (Function::Format | Function::Join | Function::ToJson | Function::HashFiles, _) => Type::Text,
            (Function::Case | Function::FromJson, _) => Type::Any,
            _ => Type::Bool,
        }
    }
}
