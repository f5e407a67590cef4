use crate::analysis::Labels;
use crate::data::runners::{self, Os, SELF_HOSTED_LABELS};
use crate::rule::prelude::*;
use crate::text::nearest;

pub static RULE: Rule = rule!("runner-label", Validity, Warning, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    for labels in &cx.runner(job).choices {
        if labels.list.len() > 1 {
            check_conflict(labels, job, cx, out);
        }
        let is_known = |name: &str| {
            runners::hosted(name).is_some()
                || SELF_HOSTED_LABELS.has_ignoring_case(name)
                || cx.settings.is_own_runner(name)
        };
        for label in labels.list.iter().filter(|(name, _)| !is_known(name)) {
            let name = &label.0;
            if let Some(meant) = Some(name).filter(|_| !labels.is_own()).and_then(|name| meant_label(name)) {
                let finding = out
                    .report(
                        cx.span_of_label(job, label),
                        format!("GitHub has no runner {}, so this job waits a day and is then cancelled", Code(name)),
                    )
                    .admits(name);
                finding.did_you_mean(name, meant);
                // The matrix's value may be compared elsewhere, and a version is a choice.
                if cx.file.source.slice(label.1) != name
                    || name.chars().filter(char::is_ascii_digit).ne(meant.chars().filter(char::is_ascii_digit))
                {
                    finding.needs_review();
                }
                if cx.file.source.slice(finding.span) != name {
                    finding.decline("the label is put together from parts");
                }
            } else if cx.settings.lists_all_runners {
                out.report(
                    cx.span_of_label(job, label),
                    format!("{} is neither GitHub's runner nor one that the config lists", Code(name)),
                )
                .admits(name)
                .help("correct it, or add it to `runner-labels`");
            }
        }
    }
}

fn check_conflict(labels: &Labels, job: &Job, cx: &Context, out: &mut Findings) {
    let system = |name: &str| {
        Os::of_label(name).filter(|_| runners::hosted(name).is_some() || SELF_HOSTED_LABELS.has_ignoring_case(name))
    };
    let mut known = labels.list.iter().filter_map(|label| Some((label, system(&label.0)?)));
    let Some((first, os)) = known.next() else { return };
    let are_both_images = |other: &str| {
        !labels.is_own()
            && !other.eq_ignore_ascii_case(&first.0)
            && [other, &first.0].iter().all(|name| runners::hosted(name).is_some())
    };
    if let Some((other, _)) = known.find(|(other, other_os)| *other_os != os || are_both_images(&other.0)) {
        out.report(
            other.1,
            format!(
                "a runner must have every label in the list, and none is both {} and {}",
                Code(&first.0),
                Code(&other.0)
            ),
        )
        .related(cx.span_of_label(job, first), "the other label")
        .help("to run on each, list them in a matrix and write `runs-on: ${{ matrix.os }}`");
    }
}

/// The hosted label that an unknown one is a slip for.
fn meant_label(written: &str) -> Option<&'static str> {
    let written = written.to_lowercase();
    let (family, version) = written.split_once('-').unwrap_or((&written, ""));
    // Larger runners are commonly named by adding to a hosted label.
    if written.match_indices('-').any(|(at, _)| runners::hosted(&written[..at]).is_some()) {
        return None;
    }
    let latest = match family {
        "ubuntu" | "linux" => "ubuntu-latest",
        "windows" | "win" => "windows-latest",
        "macos" | "mac" | "osx" => "macos-latest",
        _ => return nearest(&written, runners::current_labels()),
    };
    let number = |version: &str| version.split(['.', '-']).next().and_then(|major| major.parse::<u32>().ok());
    let newest =
        runners::current_labels().filter_map(|label| number(label.strip_prefix(family)?.strip_prefix('-')?)).max();
    // A version beyond our table may have been added since.
    if number(version).is_some() && newest.is_some() && number(version) > newest && !version.contains("04")
        || family == "ubuntu" && number(version) > newest && version.ends_with(".04")
    {
        return None;
    }
    let is_bare_version = latest.starts_with(family)
        && !version.is_empty()
        && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let completed = runners::current_labels().find(|label| label.strip_prefix(&written) == Some(".04"));
    completed
        .or_else(|| nearest(&written, runners::current_labels()))
        .or((version == "latest" || is_bare_version).then_some(latest))
}
