//! `wflint check`

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::Status;
use super::arguments::{Check, Common};
use super::console::{self, Sink};
use super::progress::Progress;
use crate::diagnostic::Applicability;
use crate::engine::{BaselineUpdate, FixMode, Options, Plan, Request, Run};
use crate::output::diff::Diff;
use crate::output::{Format, Reporter, Statistics, Style, Totals};
use crate::project::{MAX_FILE_BYTES, Workspace, paths, read_text};
use crate::rules;
use crate::source::Source;
use crate::text::phrase::count;

type Output = (Box<dyn Reporter>, Sink);

pub(super) fn run(check: Check, common: &Common) -> Result<Status, String> {
    let start = Instant::now();
    let options = options(&check, common)?;
    let piped = read_standard_input(&check, &options)?;
    let workspace = Workspace::with_overlay(piped.clone());
    let paths = piped.as_ref().map_or_else(|| check.paths.clone(), |source| vec![source.path().to_owned()]);
    // Counting the cores reads several files, which is a waste for one workflow.
    let is_one_file = matches!(&paths[..], [only] if paths::is_yaml(only)) && !options.wants_shellcheck;
    let threads = if is_one_file { 1 } else { common.threads() };
    let plan = Plan::new(&Request { paths, changed_since: check.changed_since.clone(), threads }, &options, &workspace);
    plan.errors.iter().for_each(|error| console::complain(error));

    // An editor that pipes a file through `--fix` takes standard output as its new text.
    let mut fixed_input = piped.filter(|_| check.fix && !check.diff);
    let mut outputs = outputs(&check, common, &options, &plan, fixed_input.is_some())?;
    let limit = if check.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
    let run = Run {
        plan: &plan,
        options: &options,
        workspace: &workspace,
        fix: (check.fix || check.diff).then_some(FixMode { limit, writes: !check.diff && fixed_input.is_none() }),
        min_severity: check.min_severity(),
        wants_places: check.format == Format::Sarif || check.report.iter().any(|(format, _)| *format == Format::Sarif),
    };
    let mut totals = Totals::default();
    let mut has_failed = !plan.errors.is_empty();
    let mut progress = Progress::new(start, plan.targets.len());
    let update = run.execute(|report| {
        totals.add(report);
        has_failed |= report.error.is_some();
        if let Some(error) = &report.error {
            progress.clear();
            console::complain(error);
        }
        if let Some(input) = fixed_input.as_mut().filter(|_| report.fixed.is_some()) {
            *input = Arc::clone(&report.source);
        }
        for (reporter, sink) in &mut outputs {
            reporter.file(report, &mut sink.buffer);
            if sink.is_full() {
                progress.clear();
                sink.flush();
            }
        }
        progress.advance();
    });
    progress.clear();
    if let Some(input) = fixed_input {
        console::print(input.text())?;
    }
    has_failed |= !write_baselines(update?, &options);
    for (mut reporter, mut sink) in outputs {
        reporter.finish(&totals, &mut sink.buffer);
        has_failed |= sink.close().inspect_err(|error| console::complain(error)).is_err();
    }
    summarise(&check, &totals, plan.targets.is_empty() && !has_failed);
    let remains = if check.diff {
        totals.fixed > 0
    } else {
        check.fail_on().is_some_and(|severity| totals.at_least(severity) > 0)
    };
    // The process ends here, and the system frees memory faster.
    std::mem::forget((plan, workspace));
    Ok(if has_failed {
        Status::Failed
    } else if remains {
        Status::Findings
    } else {
        Status::Clean
    })
}

fn options(check: &Check, common: &Common) -> Result<Options, String> {
    let ids = |names: &[String]| names.iter().flat_map(|name| rules::select(name)).flatten().collect::<Vec<_>>();
    let forced: Vec<_> = check.select.iter().filter_map(|name| rules::named(name)).map(|rule| rule.id).collect();
    let options = common.options()?;
    Ok(Options {
        selected: Some(ids(&check.select)).filter(|ids| !ids.is_empty()),
        // A rule named by itself outweighs its ignored group.
        ignored: ids(&check.ignore)
            .into_iter()
            .filter(|id| !forced.contains(id) || check.ignore.iter().any(|name| name == id))
            .collect(),
        honours_ignores: !check.no_ignores,
        baseline: check.baseline.as_ref().map(|path| paths::normalize(&options.cwd.join(path))),
        updates_baseline: check.update_baseline,
        wants_shellcheck: check.shellcheck || forced.contains(&"shellcheck"),
        forced,
        ..options
    })
}

fn read_standard_input(check: &Check, options: &Options) -> Result<Option<Arc<Source>>, String> {
    let is_piped = check.paths.iter().any(|path| path == Path::new("-"))
        || check.paths.is_empty() && check.stdin_filename.is_some();
    if !is_piped {
        return Ok(None);
    }
    if check.paths.len() > 1 {
        return Err("`-` cannot stand beside other paths".into());
    }
    let text = read_text(io::stdin().lock(), 0, MAX_FILE_BYTES)
        .map_err(|error| format!("cannot read standard input: {error}"))?;
    let name = check.stdin_filename.clone().unwrap_or_else(|| PathBuf::from("stdin.yml"));
    Ok(Some(Arc::new(Source::new(paths::normalize(&options.cwd.join(name)), text))))
}

fn outputs(
    check: &Check,
    common: &Common,
    options: &Options,
    plan: &Plan,
    is_output_taken: bool,
) -> Result<Vec<Output>, String> {
    let root = match &plan.homes[..] {
        [only] if !only.discovery.repository.is_loose => &only.discovery.repository.root,
        _ => &options.cwd,
    };
    let style = |has_colour| Style {
        cwd: options.cwd.clone(),
        root: root.clone(),
        has_colour,
        spelt_out: options.forced.clone(),
    };
    let replaces_findings = check.statistics && matches!(check.format, Format::Pretty | Format::Concise | Format::Json);
    let main: Box<dyn Reporter> = match () {
        _ if check.diff => Box::new(Diff::default()),
        _ if replaces_findings => Box::new(Statistics::new(check.format == Format::Json)),
        _ => check.format.reporter(style(common.has_colour())),
    };
    let mut outputs = vec![(main, if is_output_taken { Sink::standard_error() } else { Sink::standard_output() })];
    if check.statistics && !replaces_findings {
        outputs.push((Box::new(Statistics::new(false)), Sink::standard_error()));
    }
    for (format, path) in &check.report {
        outputs.push((format.reporter(style(false)), Sink::file(path)?));
    }
    Ok(outputs)
}

/// Whether all were written.
fn write_baselines(update: BaselineUpdate, options: &Options) -> bool {
    update.write().fold(true, |all_written, (path, written)| {
        match &written {
            Ok(findings) => {
                console::say(&format!("Recorded {} in {}.", count(*findings, "finding"), options.display(&path)))
            }
            Err(error) => console::complain(&format!("cannot write {}: {error}", options.display(&path))),
        }
        all_written && written.is_ok()
    })
}

/// What the chosen format has no place for.
fn summarise(check: &Check, totals: &Totals, found_nothing: bool) {
    if found_nothing {
        console::say(if check.changed_since.is_some() {
            "Nothing to lint: no workflow or action has changed."
        } else {
            "Nothing to lint: no workflows or actions were found, or the config excludes them."
        });
    } else if check.diff {
        console::say(&totals.fixed_line("`--fix` would mend"));
    } else if totals.fixed > 0 && (check.format != Format::Pretty || check.statistics) {
        console::say(&totals.fixed_line("Fixed"));
    }
}
