//! SARIF 2.1.0, as code scanning and editors' viewers need it.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::{Reporter, Style, Totals, message_with_help, pages, safe};
use crate::engine::FileReport;
use crate::project::paths;
use crate::rule::{Group, Rule};
use crate::rules;
use crate::source::{Source, Span};
use crate::text::stable_hash;

const BASE: &str = "%SRCROOT%";
const OPENING: &str = r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":["#;

pub(super) struct Sarif {
    style: Style,
    /// In the order of their first result.
    rules: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult<'a> {
    rule_id: &'a str,
    rule_index: usize,
    level: &'a str,
    message: Text,
    locations: [Location<'a>; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location<'a>>,
    /// GitHub reads only its own line hash, which its upload action adds.
    partial_fingerprints: HashMap<&'a str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
struct Text {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    physical_location: PhysicalLocation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Text>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation<'a> {
    artifact_location: Artifact<'a>,
    region: Region,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact<'a> {
    uri: String,
    uri_base_id: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix<'a> {
    description: Text,
    artifact_changes: [Change<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    artifact_location: Artifact<'a>,
    replacements: Vec<Replacement>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    deleted_region: Region,
    inserted_content: Text,
}

fn region(source: &Source, span: Span) -> Region {
    let (start, end) = (source.position(span.start()), source.position(span.end()));
    Region { start_line: start.line, start_column: start.column, end_line: end.line, end_column: end.column }
}

/// In a message, SARIF reads `[text](target)` as a link.
fn message(text: &str) -> Text {
    Text { text: if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text.to_owned() } }
}

impl Sarif {
    pub(super) fn new(style: Style) -> Self {
        Self { style, rules: Vec::new() }
    }

    /// Code scanning knows a file only by its real path.
    fn artifact(&self, path: &Path) -> Artifact<'static> {
        let real = Some(path)
            .filter(|path| path.is_symlink())
            .and_then(|path| Some((path.canonicalize().ok()?, self.style.root.canonicalize().ok()?)));
        let name =
            real.map_or_else(|| paths::relative(path, &self.style.root), |(path, root)| paths::relative(&path, &root));
        Artifact { uri: percent_encode(&name), uri_base_id: BASE }
    }
}

impl Reporter for Sarif {
    fn file(&mut self, report: &FileReport, out: &mut String) {
        let Some(own) = report.findings.first().map(|_| self.artifact(report.source.path())) else { return };
        let mut occurrences: HashMap<u64, usize> = HashMap::new();
        for (finding, place) in report.findings.iter().zip(&report.places) {
            out.push_str(if self.rules.is_empty() { OPENING } else { "," });
            out.push('\n');
            let rule_index = self.rules.iter().position(|id| *id == finding.rule).unwrap_or_else(|| {
                self.rules.push(finding.rule);
                self.rules.len() - 1
            });
            let related = finding.related.iter().enumerate().map(|(index, related)| {
                let (source, _) = self.style.file_of(related, report);
                let physical_location = PhysicalLocation {
                    artifact_location: self.artifact(source.path()),
                    region: region(source, related.span),
                };
                Location { id: Some(index + 1), physical_location, message: Some(message(&related.message)) }
            });
            let fixes = finding.fix.iter().map(|fix| {
                let replace = |edit: &crate::diagnostic::Edit| Replacement {
                    deleted_region: region(&report.source, edit.span),
                    inserted_content: Text { text: edit.text.clone() },
                };
                Fix {
                    description: message(&format!(
                        "{} ({} fix)",
                        finding.help.as_deref().unwrap_or(finding.rule),
                        fix.applicability.name()
                    )),
                    artifact_changes: [Change {
                        artifact_location: own.clone(),
                        replacements: fix.edits.iter().map(replace).collect(),
                    }],
                }
            });
            let hash = stable_hash(&format!("{}\n{}\n{place}", own.uri, finding.rule));
            let occurrence = occurrences.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            let physical_location =
                PhysicalLocation { artifact_location: own.clone(), region: region(&report.source, finding.span) };
            let result = SarifResult {
                rule_id: finding.rule,
                rule_index,
                level: finding.severity.name(),
                message: message(&message_with_help(finding)),
                locations: [Location { id: None, physical_location, message: None }],
                related_locations: related.collect(),
                partial_fingerprints: HashMap::from([("wflintPlace/v1", format!("{hash:016x}:{occurrence}"))]),
                fixes: fixes.collect(),
            };
            safe::push_json(out, &result);
        }
    }

    fn finish(&mut self, _: &Totals, out: &mut String) {
        let rules: Vec<_> = self.rules.iter().filter_map(|id| rules::named(id)).map(descriptor).collect();
        let driver = json!({"name": "wflint", "version": env!("CARGO_PKG_VERSION"), "informationUri": env!("CARGO_PKG_REPOSITORY"), "rules": rules});
        out.push_str(if self.rules.is_empty() { OPENING } else { "" });
        out.push_str("\n],\"originalUriBaseIds\":");
        safe::push_json(
            out,
            &json!({BASE: {"uri": file_uri(&self.style.root).trim_end_matches('/').to_owned() + "/"}}),
        );
        out.push_str(",\"tool\":");
        safe::push_json(out, &json!({"driver": driver}));
        out.push_str("}]}\n");
    }
}

fn descriptor(rule: &Rule) -> serde_json::Value {
    let why = rule.section("Why").and_then(|why| why.split("\n\n").next()).unwrap_or(rule.summary()).replace('\n', " ");
    let mut properties = json!({"tags": [rule.group.name()], "precision": "high"});
    if rule.group == Group::Security {
        properties["security-severity"] = ["3.0", "6.0", "9.0"][rule.severity as usize].into();
    }
    json!({
        "id": rule.id,
        "name": rule.id,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": &why[..why.floor_char_boundary(1024)]},
        "help": {"text": rule.page, "markdown": rule.page},
        "helpUri": pages::url(rule.id),
        "defaultConfiguration": {"level": rule.severity.name()},
        "properties": properties,
    })
}

fn percent_encode(path: &str) -> String {
    let mut encoded = String::with_capacity(path.len());
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            encoded.push(byte.into());
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
    }
    encoded
}

/// `file:///home/a`, `file:///C:/a`
pub fn file_uri(path: &Path) -> String {
    let slashed = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!(
        "file:///{}",
        percent_encode(slashed.trim_start_matches('/')).replacen("%3A", ":", usize::from(cfg!(windows)))
    )
}
