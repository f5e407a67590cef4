use std::collections::{BTreeSet, HashSet};

use crate::analysis::{Outcome, Scenario};
use crate::data::{Words, word_list};
use crate::diagnostic::Edits;
use crate::expr::{Function, Kind};
use crate::model::{File, Steps};
use crate::rule::fixes::{after_last_of, prefix_always};
use crate::rule::prelude::*;
use crate::text::words;
use crate::yaml::edit::New;

pub static RULE: Rule = rule!("upload-without-always", Core, Warning, [OnFile(check)]);

const DIAGNOSTICS: Words = Words::new(
    "log logs logfile logfiles binlog report reports junit xunit trx testresults coverage cov lcov htmlcov codecov cobertura jacoco \
     screenshot screenshots trace traces diagnostics crash crashes dumps coredump failure failures sarif",
);
const PRODUCTS: Words = Words::new(
    "dist wheel wheels whl wheelhouse sdist bin binary binaries executable build builds release releases package packages pkg site docs \
     documentation pages public tar tgz tarball zip jar war nupkg deb rpm exe dll so dylib msi dmg apk aab ipa vsix crate gem \
     image images digest digests target bundle installer firmware pdf wasm appimage iso",
);

fn check(cx: &Context, out: &mut Findings) {
    let mut downloads = None;
    for steps in cx.file.step_lists() {
        let mut taken = None;
        for step in skipped_uploads(steps, cx) {
            let Some(uses) = step.uses else { continue };
            let holds_diagnostics = holds_diagnostics(step);
            if !holds_diagnostics
                && (is_product(step) || downloads.get_or_insert_with(|| Downloads::near(cx)).takes(step))
            {
                continue;
            }
            let (severity, message) = match () {
                _ if holds_diagnostics => (
                    Warning,
                    "this upload is skipped when an earlier step fails, which is when its logs and reports are needed",
                ),
                _ if cx.runs_on_schedule(step.job, Some(step)) => (
                    Warning,
                    "this upload is skipped when an earlier step fails, so a failed scheduled run leaves nothing to look at",
                ),
                _ => (Note, "this upload is skipped when an earlier step fails"),
            };
            let help =
                if step.condition.is_some() { "start its `if:` with `always() &&`" } else { "add `if: always()`" };
            let taken = taken.get_or_insert_with(|| names_taken_after_failure(steps, cx));
            out.report(uses.text.span(), message)
                .severity(severity)
                .help(format!("{help}; if only a complete result is of use, say so with `success()`"))
                .fix(if holds_diagnostics { Safe } else { Unsafe }, fix(step, taken, cx));
        }
    }
}

/// The uploads that a failure can keep from running, against the author's evident wish.
fn skipped_uploads<'a>(steps: &'a Steps<'a>, cx: &'a Context) -> impl Iterator<Item = &'a Step<'a>> {
    let is_setup = |step: &Step| {
        let is_standard = |name: &str| name.starts_with("actions/") && name != "actions/github-script";
        step.action_name().is_some_and(|name| is_standard(name) || name.contains("setup"))
    };
    let (mut setup_can_fail, mut work_can_fail, mut work_carries_on) = (false, false, false);
    steps.list.iter().filter(move |step| {
        if !step.uses_action("actions/upload-artifact") {
            match (is_setup(step), step.may_continue_on_error()) {
                (true, carries_on) => setup_can_fail |= !carries_on,
                (false, false) => work_can_fail = true,
                (false, true) => work_carries_on = true,
            }
            return false;
        }
        // Where the work itself carries on after an error, the upload is reached.
        let follows_fallible_work = work_can_fail || setup_can_fail && !work_carries_on;
        let scenario = Scenario::any(cx.file);
        let mut nodes =
            step.condition.and_then(|condition| condition.template).into_iter().flat_map(|template| template.nodes);
        let asks_for_success = nodes.any(|expr| matches!(expr.kind, Kind::Call(Function::Success, _)));
        // Scorecard writes its one file as it ends, so after its failure there is nothing to keep.
        let follows_scorecard =
            step.index.checked_sub(1).is_some_and(|before| steps.list[before].uses_action("ossf/scorecard-action"));
        follows_fallible_work
            && !follows_scorecard
            && !asks_for_success
            && scenario.after(Outcome::Failure).allows(step.condition).is_no()
            && scenario.after(Outcome::Success).allows(step.condition).is_possible()
    })
}

/// The words of the artifact's name and paths, less the paths that it leaves out.
fn content_words<'a>(step: &Step<'a>) -> Vec<&'a str> {
    let lines = ["name", "path"].into_iter().filter_map(|key| step.with.get(key)).flat_map(|text| text.value.lines());
    lines.filter(|line| !line.trim_start().starts_with('!')).flat_map(words).collect()
}

fn holds_diagnostics(step: &Step) -> bool {
    let says_so = |words: &[&str]| {
        let is_test_output = |pair: &[&str]| {
            word_list!("test tests pytest e2e").has_ignoring_case(pair[0])
                && word_list!("result results output outputs").has_ignoring_case(pair[1])
        };
        words.iter().any(|word| DIAGNOSTICS.has_ignoring_case(word)) || words.windows(2).any(is_test_output)
    };
    says_so(&content_words(step)) || says_so(&words(step.name()).collect::<Vec<_>>())
}

fn is_product(step: &Step) -> bool {
    // What is uploaded is not known if the path is all computed.
    let is_computed = step.with.get("path").is_none_or(|path| path.expr().is_some());
    is_computed
        || content_words(step).into_iter().chain(words(step.name())).any(|word| PRODUCTS.has_ignoring_case(word))
}

/// Each head of an artifact's name is looked up among the patterns, so only this many bytes of it are.
const MAX_HEAD: usize = 1024;

/// The artifacts that some job of the same run fetches.
#[derive(Default)]
struct Downloads {
    takes_all: bool,
    names: BTreeSet<String>,
    patterns: BTreeSet<String>,
}

impl Downloads {
    fn near(cx: &Context) -> Self {
        let mut files: Vec<&File> = vec![cx.file];
        if cx.file.workflow().is_some_and(Workflow::is_callable) {
            files.extend(cx.project.callers(cx.file.path(), |_| true).take(16).map(|(caller, _)| caller));
        }
        let callees: Vec<&File> = files.iter().flat_map(|file| cx.project.callees(file.jobs())).collect();
        let mut downloads = Self { takes_all: cx.file.action().is_some(), ..Self::default() };
        let steps = files.into_iter().chain(callees).flat_map(|file| file.steps());
        for step in steps.flat_map(|step| {
            std::iter::once(step).chain(cx.project.action_of(step).into_iter().flat_map(|action| action.steps()))
        }) {
            if step
                .action_name()
                .is_some_and(|name| name.ends_with("download-artifact") || name.ends_with("upload-artifact/merge"))
            {
                let wanted = step.with.get("pattern").or(step
                    .with
                    .get("name")
                    .filter(|_| step.action_name().is_some_and(|name| !name.ends_with("merge"))));
                match wanted.map(|text| fixed_start(text.value)) {
                    Some((name, true)) => downloads.names.extend([name.to_owned()]),
                    Some((start, false)) => downloads.patterns.extend([start.to_owned()]),
                    None => downloads.takes_all = true,
                }
            }
        }
        downloads
    }

    fn takes(&self, upload: &Step) -> bool {
        let (start, is_whole) = fixed_start(artifact_name(upload));
        let has_longer =
            |set: &BTreeSet<String>| set.range(start.to_owned()..).next().is_some_and(|next| next.starts_with(start));
        self.takes_all
            || self.names.contains(start)
            || (0..=start.len().min(MAX_HEAD))
                .filter_map(|end| start.get(..end))
                .any(|head| self.patterns.contains(head))
            || !is_whole && (has_longer(&self.names) || has_longer(&self.patterns))
    }
}

fn artifact_name<'a>(upload: &Step<'a>) -> &'a str {
    upload.with.get("name").map_or("artifact", |name| name.value)
}

/// A name up to its first expression or wildcard, and whether that is all of it.
fn fixed_start(name: &str) -> (&str, bool) {
    name.find(['$', '*', '{', '?', '[']).map_or((name, true), |at| (&name[..at], false))
}

fn names_taken_after_failure<'a>(steps: &Steps<'a>, cx: &Context) -> HashSet<&'a str> {
    let uploads = steps.list.iter().filter(|step| step.uses_action("actions/upload-artifact"));
    let scenario = Scenario::any(cx.file).after(Outcome::Failure);
    uploads.filter(|step| scenario.allows(step.condition).is_possible()).map(artifact_name).collect()
}

fn fix(step: &Step, taken: &HashSet<&str>, cx: &Context) -> Edits {
    if taken.contains(artifact_name(step)) {
        return Err("after a failure, another step uploads an artifact of this name");
    }
    match step.condition {
        Some(condition) if condition.template.is_some_and(|template| template.calls_status_function()) => {
            Err("its `if:` has a status function of its own")
        }
        Some(condition) => prefix_always(cx, condition),
        None if step.section.has("if") => Err("its `if:` is empty"),
        None => {
            let first = step.section.node.entries().first().map_or("uses", |entry| entry.name());
            let at = after_last_of(step.section, &[if first == "name" { "name" } else { "uses" }]);
            Ok(vec![cx.file.editor().insert(step.section.node, at, &[("if", New::Text("always()"))])?])
        }
    }
}
