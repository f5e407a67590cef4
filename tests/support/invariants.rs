//! What must hold for any text at all. The robustness tests and the fuzzer share it.

use std::sync::Arc;

use wflint::diagnostic::{Applicability, Severity};
use wflint::engine::{FileReport, FixMode, Options, Plan, Request, Run};
use wflint::output::{Format, Style, Totals};
use wflint::project::Workspace;
use wflint::source::Source;

const FORMATS: [Format; 6] =
    [Format::Pretty, Format::Concise, Format::Json, Format::Sarif, Format::Github, Format::Markdown];

/// Lints `text`, writes every format, and fixes it.
pub fn assert_hold_for(text: &str) {
    let is_broken = |report: &FileReport| report.findings.iter().any(|finding| finding.rule == "yaml-syntax");
    let (mut was_broken, mut is_fixable) = (false, false);
    run(text, None, |report, options| {
        assert_eq!(report.error, None);
        assert_spans_lie_in_the_file(report);
        FORMATS.into_iter().for_each(|format| assert_is_inert(format, &render(format, report, options)));
        was_broken = is_broken(report);
        is_fixable = report.findings.iter().any(|finding| finding.fix.is_some());
    });
    if is_fixable {
        run(text, Some(FixMode { limit: Applicability::Unsafe, writes: false }), |report, _| {
            assert!(was_broken || !is_broken(report), "fixed into:\n{}", report.source.text());
            assert_spans_lie_in_the_file(report);
        });
    }
}

fn run(text: &str, fix: Option<FixMode>, mut take: impl FnMut(&FileReport, &Options)) {
    let root = std::env::temp_dir().join("wflint-in-memory");
    let path = root.join(if text.contains("\nruns:") { ".github/a/action.yml" } else { ".github/workflows/a.yml" });
    let workspace = Workspace::with_overlay([Arc::new(Source::new(&path, text))]);
    let options = Options::new(root, "2027-01-02T00:00:00Z".parse().unwrap());
    let plan = Plan::new(&Request { paths: vec![path], changed_since: None, threads: 1 }, &options, &workspace);
    assert_eq!(plan.targets.len(), 1);
    let run = Run {
        plan: &plan,
        options: &options,
        workspace: &workspace,
        fix,
        min_severity: Severity::Note,
        wants_places: true,
    };
    run.execute(|report| take(report, &options)).unwrap();
}

fn assert_spans_lie_in_the_file(report: &FileReport) {
    for finding in &report.findings {
        let related = finding.related.iter().filter(|related| related.source.is_none()).map(|related| related.span);
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in related.chain(edits).chain([finding.span]) {
            assert!(report.source.text().get(span.range()).is_some(), "{finding:?}");
        }
    }
}

fn render(format: Format, report: &FileReport, options: &Options) -> String {
    let style = Style { cwd: options.cwd.clone(), root: options.cwd.clone(), has_colour: false, spelt_out: Vec::new() };
    let (mut reporter, mut out) = (format.reporter(style), String::new());
    reporter.file(report, &mut out);
    reporter.finish(&Totals::default(), &mut out);
    out
}

/// Nothing in `output` steers a terminal or commands a runner, but for our own annotations.
pub fn assert_is_inert(format: Format, output: &str) {
    let steers = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    assert!(!output.contains(steers) && !output.contains("##["), "{format:?}: {output:?}");
    for line in output.lines().filter(|line| line.trim_start().starts_with("::")) {
        let is_annotation =
            ["::error file=", "::warning file=", "::notice file="].iter().any(|start| line.starts_with(start));
        assert!(format == Format::Github && is_annotation, "{format:?}: {line}");
    }
    if matches!(format, Format::Json | Format::Sarif) {
        serde_json::from_str::<serde_json::Value>(output).unwrap();
    }
}
