//! Reads `.github/wflint.yml`, what it extends, and the runner labels of an actionlint config.

mod grammar;

use std::path::{Path, PathBuf};

use bumpalo::Bump;

use crate::cron::Zone;
use crate::diagnostic::{Finding, Severity};
use crate::glob::Glob;
use crate::project::{Repository, Workspace, paths};
use crate::schema::Shape;
use crate::settings::{PathIgnore, Settings};
use crate::source::Source;
use crate::yaml::Node;
use crate::{rules, schema};

pub use grammar::keys;

pub const FILE_NAMES: [&str; 2] = ["wflint.yml", "wflint.yaml"];
const MAX_CHAIN: usize = 10;

pub struct Loader<'a> {
    pub repository: &'a Repository,
    pub workspace: &'a Workspace,
    /// Paths in messages are relative to it.
    pub cwd: &'a Path,
}

impl Loader<'_> {
    /// The settings from `named` or, without it, from the repository's own config if it has one.
    pub fn load(&self, named: Option<&Path>) -> Result<Settings, String> {
        let mut settings = Settings::default();
        let github = self.repository.root.join(".github");
        let existing =
            |names: [&str; 2]| names.into_iter().map(|name| github.join(name)).find(|path| self.workspace.exists(path));
        if let Some(source) = existing(["actionlint.yaml", "actionlint.yml"])
            .and_then(|path| self.repository.read(&path, self.workspace).ok())
        {
            let arena = Bump::new();
            let labels = schema::load(&source, &Shape::Any, "config", &arena)
                .0
                .root
                .and_then(|root| root.get("self-hosted-runner")?.get("labels"));
            settings.runner_labels.extend(texts(labels).map(|label| Glob::new(&label.to_lowercase())));
        }
        if let Some(path) = named.map(Path::to_owned).or_else(|| existing(FILE_NAMES)) {
            self.apply(&path, named.is_some(), &mut Vec::new(), &mut settings)?;
        }
        Ok(settings)
    }

    /// `is_trusted` for a file that the user named, and for what that extends.
    fn apply(
        &self,
        path: &Path,
        is_trusted: bool,
        chain: &mut Vec<PathBuf>,
        settings: &mut Settings,
    ) -> Result<(), String> {
        let name = paths::relative(path, self.cwd);
        if chain.iter().any(|earlier| earlier == path) || chain.len() == MAX_CHAIN {
            return Err(format!("{name}: `extends` goes round in a circle, or more than {MAX_CHAIN} files deep"));
        }
        chain.push(path.to_owned());
        let is_inside = path.starts_with(&self.repository.root);
        let boundary = Some(self.repository.root.as_path()).filter(|_| is_inside && !is_trusted);
        let source =
            self.workspace.read(path, boundary).map_err(|error| format!("cannot read the config {name}: {error}"))?;
        let arena = Bump::new();
        // A stranger's config must not get a file from outside the repository quoted in a log.
        let Some(root) = parse(&source, &arena).map_err(|(place, message)| {
            format!("{name}:{place}: {}", if is_inside || is_trusted { &message } else { "this is no valid config" })
        })?
        else {
            return Ok(());
        };
        if let Some(base) = root.get("extends").and_then(Node::text) {
            self.apply(&paths::normalize(&path.parent().unwrap_or(path).join(base)), is_trusted, chain, settings)?;
        }
        merge(root, settings);
        Ok(())
    }
}

/// The config's mapping, or its first problem with that problem's `line:column`.
fn parse<'a>(source: &'a Source, arena: &'a Bump) -> Result<Option<&'a Node<'a>>, (String, String)> {
    let (document, validated) = schema::load(source, &grammar::CONFIG, "config", arena);
    // The validator takes an expression for any value, as a workflow's grammar must.
    let expression = validated.sites.first().map(|site| {
        Finding::new("config", Severity::Error, site.node.focus(), "the config takes no expressions; write the value")
    });
    let problems = expression.iter().chain(&document.problems).chain(&validated.problems);
    let Some(problem) = problems.min_by_key(|problem| problem.span) else {
        return Ok(document.root);
    };
    let position = source.position(problem.span.start());
    let help = problem.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    Err((format!("{}:{}", position.line, position.column), format!("{}{help}", problem.message)))
}

fn texts<'a>(node: Option<&'a Node<'a>>) -> impl Iterator<Item = &'a str> {
    node.map(Node::one_or_many).unwrap_or_default().iter().filter_map(Node::text)
}

fn path_patterns<'a>(node: Option<&'a Node<'a>>) -> impl Iterator<Item = Glob> {
    texts(node).map(|pattern| Glob::new(pattern.trim_start_matches("./").trim_matches('/')))
}

/// Lists add to those of the config that is extended; single values replace its.
fn merge<'a>(config: &'a Node<'a>, settings: &mut Settings) {
    let mut levels: Vec<_> = config.get("rules").map(Node::entries).unwrap_or_default().iter().collect();
    // A rule's own line wins over its group's, wherever it stands.
    levels.sort_by_key(|entry| rules::named(entry.name()).is_some());
    for entry in levels {
        let severity = entry.value.text().and_then(Severity::from_name);
        settings.severities.extend(rules::select(entry.name()).into_iter().flatten().map(|id| (id, severity)));
    }
    for ignore in config.get("ignore").map(Node::items).unwrap_or_default() {
        let rules = texts(ignore.get("rules")).flat_map(rules::select).flatten().collect();
        settings.path_ignores.push(PathIgnore { paths: path_patterns(ignore.get("paths")).collect(), rules });
    }
    settings.excluded.extend(path_patterns(config.get("exclude")));
    settings.runner_labels.extend(texts(config.get("runner-labels")).map(|label| Glob::new(&label.to_lowercase())));
    settings.lists_all_runners |= config.get("runner-labels").is_some();
    settings.admitted.extend(texts(config.get("admit")).map(str::to_owned));
    settings.timezone = config.get("timezone").and_then(Node::text).and_then(Zone::named).or(settings.timezone.take());
    settings.timeout_minutes = config
        .get("timeout-minutes")
        .and_then(Node::as_number)
        .map(|minutes| minutes as u32)
        .or(settings.timeout_minutes);
    settings.shellcheck = config.get("shellcheck").and_then(Node::as_bool).unwrap_or(settings.shellcheck);
}
