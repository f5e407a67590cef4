use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use crate::data::permissions::{self, Access};
use crate::model::{File, InputType, Inputs, Pairs, Permissions, Target, Uses};
use crate::project::{Lookup, MAX_CALL_DEPTH, paths};
use crate::rule::prelude::*;
use crate::text::phrase::code_list;
use crate::text::{MAX_CANDIDATES, nearest};
use crate::yaml::Kind;

pub static RULE: Rule = rule!("workflow-call", Validity, Error, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let Some(uses) = job.uses else { return };
    let span = uses.text.span();
    let is_workflow = |path: &str| paths::is_yaml(Path::new(path));
    let is_well_formed = match uses.target {
        Target::Local { path, .. } => is_workflow(path),
        Target::Remote { name, .. } => is_workflow(name) && name.matches('/').count() >= 2,
        Target::Docker(_) | Target::Malformed => false,
        Target::Unknown => true,
    };
    if !is_well_formed {
        out.report(span, format!("GitHub cannot tell which workflow {} is", Code(uses.text.value)))
            .help("write `./.github/workflows/FILE.yml` or `OWNER/REPOSITORY/.github/workflows/FILE.yml@REF`; an action belongs in a step");
        return;
    }
    match cx.project.workflow_at(uses) {
        Lookup::Found(file) if !file.document.is_damaged => check_callee(job, uses, file, cx, out),
        Lookup::Absent(path) => absent(uses, &path, cx, out),
        _ => {}
    }
}

fn absent(uses: &Uses, path: &Path, cx: &Context, out: &mut Findings) {
    let (repository, written) = (cx.project.repository, uses.local_path().unwrap_or_default());
    let finding = out.report(
        uses.text.span_of_part(written),
        format!("there is no workflow {}, so GitHub refuses this one", Code(written)),
    );
    finding.concerns = Some(path.to_owned());
    let known: Vec<String> = repository
        .workflows(cx.project.workspace)
        .iter()
        .take(MAX_CANDIDATES)
        .filter(|known| *known != cx.file.path())
        .map(|known| repository.name_of(known))
        .collect();
    if let Some(meant) = nearest(written, known.iter().map(String::as_str)) {
        finding.did_you_mean(written, meant).needs_review();
    }
}

fn check_callee(job: &Job, uses: &Uses, file: &File, cx: &Context, out: &mut Findings) {
    let Some(callee) = file.workflow().filter(|callee| callee.has_known_triggers) else { return };
    let Some(trigger) = callee.trigger("workflow_call") else {
        out.report(uses.text.span(), "this workflow cannot be called, so GitHub refuses the one that calls it")
            .related_in(file.source, callee.triggers[0].name.span, "`workflow_call` is not among its triggers")
            .help("add `workflow_call:` under its `on:`");
        return;
    };
    let call = Call { uses, file, declaration: trigger.name.span };
    call.compare("input", &job.with, &callee.call_inputs, out);
    call.check_types(&job.with, &callee.call_inputs, out);
    if !job.inherits_secrets() {
        call.compare("secret", &job.secrets, &callee.call_secrets, out);
    }
    if let Some(granted) = job.permissions.or(cx.file.workflow().and_then(|workflow| workflow.permissions)) {
        call.check_permissions(granted, cx, out);
    }
    call.check_depth(cx, out);
}

struct Call<'a> {
    uses: &'a Uses<'a>,
    file: &'a File<'a>,
    declaration: Span,
}

impl<'a> Call<'a> {
    fn compare(&self, what: &str, given: &Pairs, declared: &Inputs, out: &mut Findings) {
        let mut misspelt = Vec::new();
        for (name, pair) in given.named.iter().filter(|(name, pair)| {
            declared.is_complete && !declared.named.has(name) && !pair.entry.key.has_expression()
        }) {
            let finding = out.report(
                pair.entry.key.focus(),
                format!("the called workflow has no {what} {}, so GitHub refuses this one", Code(name)),
            );
            finding.related_in(self.file.source, self.declaration, format!("its {what}s are declared here"));
            match nearest(name, declared.named.names()).filter(|meant| !given.named.has(meant)) {
                Some(meant) => {
                    misspelt.push(meant);
                    finding.did_you_mean(name, meant)
                }
                None => finding.help("declare it there, or remove it here"),
            };
        }
        let mut missing = declared
            .named
            .iter()
            .filter(|(name, input)| input.is_required && !given.may_have(name) && !misspelt.contains(name))
            .peekable();
        if let Some(&(_, first)) = missing.peek() {
            out.report(
                self.uses.text.span(),
                format!(
                    "the called workflow requires the {what} {}, so GitHub refuses this one",
                    code_list(missing.map(|(name, _)| name), "and")
                ),
            )
            .related_in(self.file.source, first.key.focus(), "required here")
            .help(if what == "input" {
                "pass it under `with:`"
            } else {
                "pass it under `secrets:`, or write `secrets: inherit`"
            });
        }
    }

    fn check_types(&self, given: &Pairs, declared: &Inputs, out: &mut Findings) {
        for (value, input) in
            given.named.iter().filter_map(|(name, pair)| Some((pair.value, declared.named.get(name)?)))
        {
            let (kind, wanted) = match input.kind {
                InputType::Boolean => (Kind::Bool, "`true` or `false`"),
                InputType::Number => (Kind::Number, "a number"),
                _ => continue,
            };
            // Outputs, variables and event inputs are always text.
            let is_text = value
                .expr()
                .and_then(|expr| expr.path())
                .is_some_and(|path| path.is_any(&["needs.*.outputs.*", "vars.*"]));
            if is_text || value.template.is_none() && value.node.kind().is_some_and(|found| found != kind) {
                let finding = out.report(
                    value.span(),
                    format!(
                        "this input takes {wanted}, and gets {}",
                        if is_text { "text" } else { value.node.describe() }
                    ),
                );
                finding.related_in(self.file.source, input.key.focus(), "declared here");
                if is_text {
                    finding.help("turn it with `fromJSON()`, or compare it with `== 'true'`");
                } else if crate::yaml::resolve(value.value) == kind {
                    finding
                        .help("remove the quotes")
                        .fix(Safe, Ok(vec![crate::diagnostic::Edit::replace(value.node.span, value.value)]));
                }
            }
        }
    }

    /// GitHub checks every block, even of jobs that would be skipped. One that is narrower passes its own limit on.
    fn check_permissions(&self, granted: Permissions, cx: &'a Context, out: &mut Findings) {
        let mut pending = vec![self.file];
        let mut seen: HashSet<&OsStr> = HashSet::new();
        while let Some(file) = pending.pop() {
            let Some(workflow) = file.workflow().filter(|_| seen.insert(file.key())) else { continue };
            for asked in workflow.permissions.into_iter().chain(workflow.jobs.iter().filter_map(|job| job.permissions))
            {
                let excess = |scope| {
                    asked
                        .access(scope)
                        .zip(granted.access(scope))
                        .filter(|(asked, granted)| asked > granted)
                        .map(|(asked, _): (Access, _)| format!("{scope}: {}", asked.name()))
                };
                let excess: Vec<String> = permissions::SCOPES.iter().filter_map(excess).collect();
                if !excess.is_empty() {
                    out.report(
                        self.uses.text.span(),
                        format!(
                            "the called workflow asks for {}, more than this job has, so GitHub refuses this one",
                            code_list(excess.iter().map(String::as_str), "and")
                        ),
                    )
                    .related(granted.entry.key.span, "what this job has")
                    .related_in(file.source, asked.entry.key.span, "what is asked for")
                    .help("grant it in this job's `permissions`, or ask for less there");
                    return;
                }
            }
            pending.extend(
                workflow
                    .jobs
                    .iter()
                    .filter(|job| job.permissions.is_none() && workflow.permissions.is_none())
                    .filter_map(|job| cx.project.callee(job)),
            );
        }
    }

    fn check_depth(&self, cx: &'a Context, out: &mut Findings) {
        let mut level = vec![self.file];
        // The calling workflow is the first level.
        for _ in 1..MAX_CALL_DEPTH {
            if level.iter().any(|file| file.path() == cx.file.path()) {
                out.report(self.uses.text.span(), "this call leads back to this workflow, which GitHub refuses")
                    .related_in(self.file.source, self.declaration, "the circle starts here");
                return;
            }
            let mut seen = HashSet::new();
            level = level
                .iter()
                .flat_map(|file| file.jobs())
                .filter_map(|job| cx.project.callee(job))
                .filter(|file| seen.insert(file.key()))
                .collect();
        }
        if !level.is_empty() {
            out.report(
                self.uses.text.span(),
                format!("calls nest more than {MAX_CALL_DEPTH} workflows deep from here, which GitHub refuses"),
            )
            .related_in(self.file.source, self.declaration, "the chain starts here");
        }
    }
}
