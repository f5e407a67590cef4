use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;

use crate::analysis::Analysis;
use crate::analysis::taint::{Flow, code_of};
use crate::data::word_list;
use crate::diagnostic::{Applicability, Edits};
use crate::expr::{Embedded, Template};
use crate::model::{File, Pairs, Text};
use crate::project::MAX_CALL_DEPTH;
use crate::rule::fixes::add_variables;
use crate::rule::prelude::*;
use crate::shell::Quoting;

pub static RULE: Rule = rule!("template-injection", Security, Error, [OnFile(check)]);

/// A step with more than this many gets no fix, since each finding carries the edits for all.
const MAX_FIXED: usize = 32;

fn check(cx: &Context, out: &mut Findings) {
    let Some(flow) = Flow::from_event(cx) else { return };
    let defined = LazyCell::new(|| definitions(cx.file.source.text()));
    for step in cx.file.steps().filter(|step| cx.scenarios_reaching(step.job, Some(step)).next().is_some()) {
        let Some(code) = code_of(step) else { continue };
        let expanded: Vec<_> = flow.in_text(code, step.job, Some(step)).collect();
        let mut fix = None;
        for (embedded, origin) in &expanded {
            let (applicability, edits) = fix.get_or_insert_with(|| {
                move_to_env(step, code, expanded.iter().map(|(embedded, _)| *embedded).collect(), &defined, cx)
            });
            let finding = out.report(code.span_of(embedded.range), "an outsider writes this text, and it is pasted into the script before that runs, so they can run their own code");
            if !finding.span.contains(origin.span) {
                finding.related(origin.span, "the text comes from here");
            }
            let read = if step.run.is_some() {
                "in double quotes, as `\"$NAME\"`"
            } else {
                "as `process.env.NAME` or `\"$NAME\"`"
            };
            finding
                .help(format!("pass it through the step's `env:`, and read it {read}"))
                .fix(*applicability, edits.clone());
        }
    }
    for (with, job, step, callee) in calls(cx) {
        for (name, pair) in with.named.iter() {
            let Some((embedded, _)) = flow.in_text(pair.value, job, step).next() else { continue };
            if let Some((file, sink)) = sink_of(name, callee, cx, &mut HashSet::new(), 1) {
                out.report(pair.value.span_of(embedded.range), format!("an outsider writes this text, and the input {} is pasted into a script, so they can run their own code", Code(name)))
                    .related_in(file.source, sink, "pasted in here")
                    .help("there, pass the input through `env:`");
            }
        }
    }
}

type Call<'a> = (&'a Pairs<'a>, Option<usize>, Option<&'a Step<'a>>, &'a File<'a>);

/// Each use of a local action or workflow: what it is given, where, and its file.
fn calls<'a>(analysis: &'a Analysis) -> impl Iterator<Item = Call<'a>> {
    let of_steps = analysis
        .file
        .steps()
        .filter_map(|step| Some((&step.with, step.job, Some(step), analysis.project.action_of(step)?)));
    of_steps.chain(
        analysis
            .file
            .jobs()
            .iter()
            .filter_map(|job| Some((&job.with, Some(job.index), None, analysis.project.callee(job)?))),
    )
}

/// Where `file`, or what it passes the input on to, expands that input into code.
fn sink_of<'a>(
    input: &str,
    file: &'a File<'a>,
    cx: &'a Context,
    seen: &mut HashSet<(&'a OsStr, String)>,
    depth: usize,
) -> Option<(&'a File<'a>, Span)> {
    if depth > MAX_CALL_DEPTH || !seen.insert((file.key(), input.to_lowercase())) {
        return None;
    }
    let analysis = Analysis::new(file, cx.project);
    let flow = Flow::from_input(&analysis, input);
    let here = file.steps().find_map(|step| {
        let code = code_of(step)?;
        flow.in_text(code, step.job, Some(step)).next().map(|(embedded, _)| (file, code.span_of(embedded.range)))
    });
    here.or_else(|| {
        let passed = calls(&analysis).flat_map(|(with, job, step, callee)| {
            let tainted = with.named.iter().filter(|(_, pair)| flow.in_text(pair.value, job, step).next().is_some());
            tainted.map(|(name, _)| (name, callee.path())).collect::<Vec<_>>()
        });
        passed.into_iter().find_map(|(name, path)| sink_of(name, cx.project.file(path)?, cx, seen, depth + 1))
    })
}

fn move_to_env(
    step: &Step,
    code: Text,
    expanded: Vec<&Embedded>,
    defined: &Definitions,
    cx: &Context,
) -> (Applicability, Edits) {
    let mut applicability = Safe;
    let mut edits = || {
        let script = cx
            .script(step)
            .filter(|_| cx.shell(step).is_some_and(|shell| shell.is_certain) && !may_run_powershell(step, cx))
            .ok_or("only scripts for bash and sh are rewritten")?;
        if expanded.len() > MAX_FIXED {
            return Err("the script has too many such expressions");
        }
        let mut variables: Vec<(String, &str)> = Vec::new();
        let mut rewritten = Vec::new();
        for embedded in &expanded {
            let written = Some(&code.value[embedded.range.range()])
                .filter(|written| !written.contains('\n'))
                .ok_or("the expression spans several lines")?;
            let name = match embedded
                .expr
                .and_then(|expr| expr.path())
                .filter(|path| path.is("env.*"))
                .and_then(|path| path.get(1))
                .filter(|name| !name.contains('-'))
            {
                Some(name) => name.to_owned(),
                None => name_for(embedded, written, &mut variables, defined)
                    .ok_or("every name that suggests itself is taken")?,
            };
            let quoting = script.expansions_in(embedded.range).first().map(|expansion| expansion.quoting);
            let (before, after) = (&code.value[..embedded.range.start()], &code.value[embedded.range.end()..]);
            let plain = if after.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
                format!("${{{name}}}")
            } else {
                format!("${name}")
            };
            rewritten.push(match quoting {
                Some(Quoting::Double | Quoting::Document) => (embedded.range, plain),
                Some(Quoting::Bare) => (embedded.range, format!("\"${name}\"")),
                Some(Quoting::Single) if is_whole_word(before, after) => {
                    (Span::new(embedded.range.start() - 1, embedded.range.end() + 1), format!("\"${name}\""))
                }
                Some(Quoting::Single) => {
                    applicability = Unsafe;
                    (embedded.range, format!("'\"${name}\"'"))
                }
                _ => return Err("the shell does not expand variables where this stands"),
            });
            if is_code_again(script, embedded.range) {
                return Err("the text would still be run as code by the program that gets it");
            }
        }
        let mut edits = replace_all(code, rewritten, cx)?;
        if !variables.is_empty() {
            edits.push(add_variables(
                cx,
                step,
                &variables.iter().map(|(name, value)| (name.as_str(), *value)).collect::<Vec<_>>(),
            )?);
        }
        Ok(edits)
    };
    let edits = edits();
    (applicability, edits)
}

fn may_run_powershell(step: &Step, cx: &Context) -> bool {
    let is_windows =
        |labels: &crate::analysis::Labels| labels.os().is_none_or(|os| os == crate::data::runners::Os::Windows);
    cx.shell_text(step).is_none()
        && cx
            .file
            .job(step.job)
            .is_some_and(|job| !job.section.has("container") && cx.runner(job).choices.iter().any(is_windows))
}

/// Whether the single quotes hold the expression and nothing else.
fn is_whole_word(before: &str, after: &str) -> bool {
    before.strip_suffix('\'').is_some_and(|outside| outside.is_empty() || outside.ends_with([' ', '=', '\n', '\t']))
        && after.starts_with('\'')
}

fn is_code_again(script: &crate::shell::Script, range: Span) -> bool {
    let interpreters = word_list!("eval bash sh ssh python python3 node ruby perl awk sed");
    let holds = |command: &&crate::shell::Command| {
        command.range.contains(range) || command.input.is_some_and(|input| input.contains(range))
    };
    script.commands.iter().find(holds).is_some_and(|command| {
        let takes_code = matches!(command.program, "eval" | "ssh" | "awk" | "sed")
            || command.has_option(&["-c", "-e"])
            || command.input.is_some_and(|input| input.contains(range));
        interpreters.has(command.program) && takes_code
    })
}

/// Several replacements in one scalar. A plain one may need quotes as a whole, so it is replaced as a whole.
fn replace_all(code: Text, parts: Vec<(Span, String)>, cx: &Context) -> Edits {
    let editor = cx.file.editor();
    let edits: Vec<_> =
        parts.iter().map(|(range, text)| editor.replace_in(code.node, *range, text)).collect::<Result<_, _>>()?;
    if edits.len() > 1 && edits.iter().any(|edit| edit.span == code.node.span) {
        let parts: Vec<_> =
            parts.into_iter().map(|(range, text)| crate::diagnostic::Edit::replace(range, text)).collect();
        return Ok(vec![editor.replace(code.node, &crate::diagnostic::apply_edits(code.value, &parts))?]);
    }
    Ok(edits)
}

/// `ISSUE_TITLE` for `github.event.issue.title`: the same name for the same expression, and one that the file does not use.
fn name_for<'a>(
    embedded: &Embedded,
    written: &'a str,
    variables: &mut Vec<(String, &'a str)>,
    defined: &Definitions,
) -> Option<String> {
    if let Some((name, _)) = variables.iter().find(|(_, value)| *value == written) {
        return Some(name.clone());
    }
    let mut path = None;
    let mut pending: Vec<_> = embedded.expr.into_iter().collect();
    while let Some(expr) = pending.pop().filter(|_| path.is_none()) {
        path = expr.path();
        pending.extend(expr.children().collect::<Vec<_>>().into_iter().rev());
    }
    let names: Vec<&str> = path
        .iter()
        .flat_map(|path| path.0)
        .map(|name| name.text)
        .filter(|name| !matches!(*name, "github" | "event" | "steps" | "needs" | "outputs"))
        .collect();
    let joined = names[names.len().saturating_sub(3)..]
        .join("_")
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        .to_uppercase();
    let stem = if joined.starts_with(|c: char| c.is_ascii_alphabetic()) && !joined.starts_with("GITHUB_") {
        joined.replace("PULL_REQUEST", "PR")
    } else {
        "EVENT_DATA".into()
    };
    let is_taken = |name: &String| {
        variables.iter().any(|(taken, _)| taken == name)
            || defined.get(name.as_str()).is_some_and(|value| *value != Some(written))
    };
    let numbered = (2..100).map(|number| format!("{stem}_{number}"));
    let name = std::iter::once(stem.clone()).chain(numbered).find(|name| !is_taken(name))?;
    variables.push((name.clone(), written));
    Some(name)
}

/// Each upper-case name that a `:` or `=` follows and, if all its definitions start with one expression, that.
type Definitions<'a> = HashMap<&'a str, Option<&'a str>>;

fn definitions(text: &str) -> Definitions<'_> {
    let mut defined = Definitions::new();
    for at in memchr::memchr2_iter(b':', b'=', text.as_bytes()) {
        let before = text[..at].trim_end_matches(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
        let value = text[at..].strip_prefix(": ").map(|value| value.trim_start_matches(['"', '\'']));
        let expression = value.filter(|value| value.starts_with(Template::OPENER)).and_then(|value| {
            // A longer expression counts as another value, which costs only a number after the name.
            let value = &value[..value.floor_char_boundary(512)];
            value.get(..Template::closed_length(value)?)
        });
        let known = defined.entry(&text[before.len()..at]).or_insert(expression);
        *known = known.filter(|_| *known == expression);
    }
    defined
}
