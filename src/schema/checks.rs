//! What the grammar's shapes cannot say about one node. A check runs only on a node of the right kind.

use super::shape::Shape;
use super::validate::{Validator, suggest};
use crate::data::{Words, permissions, word_list};
use crate::diagnostic::{Applicability, Edit};
use crate::text::phrase::Code;
use crate::text::{Named, nearest};
use crate::yaml::{self, Kind, Node};

const MAX_ID_LENGTH: usize = 99;
const MAX_DISPATCH_INPUTS: usize = 25;
const MAX_GROUP_LENGTH: usize = 400;
const SHELLS: Words = Words::new("bash sh pwsh powershell cmd python");

/// A scalar's text, unless it is computed.
fn literal<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.text().filter(|_| !node.has_expression())
}

pub(super) fn not_empty(v: &mut Validator, list: &Node) {
    if list.is_sequence() && list.items().is_empty() {
        v.warning(v.place_of(list), format!("{} is an empty list, which GitHub can do nothing with", v.subject()))
            .help("fill it in, or remove the key");
    }
}

pub(super) fn filter(v: &mut Validator, patterns: &Node) {
    if patterns.is_null() {
        v.warning(v.place_of(patterns), format!("{} is empty, so it filters nothing", v.subject()))
            .help("fill it in, or remove the key");
    } else if !v.at.key.ends_with("-ignore") {
        not_empty(v, patterns);
    }
}

pub(super) fn jobs(v: &mut Validator, jobs: &Node) {
    if jobs.entries().is_empty() {
        v.error(v.place_of(jobs), "`jobs` is empty, and GitHub needs at least one");
    }
    jobs.entries().iter().for_each(|job| id(v, &job.key));
}

pub(super) fn job(v: &mut Validator, job: &Node) {
    let has = |key| job.entries().iter().any(|entry| entry.name() == key);
    if has("runs-on")
        && !has("steps")
        && !job.entries().iter().any(|entry| nearest(entry.name(), ["steps", "uses"]).is_some())
    {
        v.warning(v.place_of(job), format!("the job {} has no `steps`, so there is nothing to run", v.subject()));
    }
}

pub(super) fn id(v: &mut Validator, node: &Node) {
    let Some(id) = literal(node).filter(|id| !matches!(*id, "" | "<<")) else { return };
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let problem = match id.chars().find(|&c| !is_allowed(c)) {
        Some(bad) => format!("holds {bad:?}, and only letters, digits, `-` and `_` are allowed"),
        None if id.starts_with("__") => "starts with `__`, which GitHub keeps for itself".into(),
        None if id.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => "must start with a letter or `_`".into(),
        None if id.len() > MAX_ID_LENGTH => format!("is longer than {MAX_ID_LENGTH} characters"),
        None => return,
    };
    v.error(node.focus(), format!("the id {} {problem}", Code(id))).help("free text belongs in `name:`");
}

pub(super) fn scopes<'a>(v: &mut Validator<'a>, mapping: &'a Node<'a>) {
    for entry in mapping.entries().iter().filter(|entry| !entry.key.has_expression()) {
        let scope = entry.name();
        if !permissions::SCOPES.has(scope) {
            let finding = v.error(entry.key.focus(), format!("there is no permission {}", Code(scope))).admits(scope);
            suggest(finding, scope, permissions::SCOPES.iter());
            finding.needs_review();
            v.found.corrections.extend(nearest(scope, permissions::SCOPES.iter()).map(|meant| (entry.key.span, meant)));
        } else if !entry.value.has_expression() {
            v.visit_entry(entry, &Shape::Choice(permissions::levels(scope)));
        }
    }
}

pub(super) fn variable_names(v: &mut Validator, env: &Node) {
    for entry in env.entries() {
        if let Some(name) = literal(&entry.key).filter(|name| name.contains(['=', ' ', '&'])) {
            v.warning(entry.key.focus(), format!("no shell can read a variable named {}", Code(name)))
                .help("write `NAME: value`");
        }
    }
}

pub(super) fn shell(v: &mut Validator, node: &Node) {
    let written = node.text().unwrap_or_default();
    if written.is_empty() || written.contains("{0}") || SHELLS.has_ignoring_case(written) {
        return;
    }
    let finding = v.error(node.focus(), format!("GitHub knows no shell {}, so the step fails", Code(written)));
    match nearest(written, SHELLS.iter())
        .filter(|_| !word_list!("dash zsh ash ksh csh fish python3 python2").has(written))
    {
        Some(meant) => finding.did_you_mean(written, meant),
        None => finding.help(format!("say where the script's path goes: {}", Code(&format!("{written} {{0}}")))),
    };
}

pub(super) fn timeout(v: &mut Validator, node: &Node) {
    if node.as_number().is_some_and(|minutes| minutes <= 0.0) {
        v.warning(node.span, "a timeout must be above zero; this one does not mean \"no limit\"")
            .help("write the minutes that the work may take");
    }
}

pub(super) fn max_parallel(v: &mut Validator, node: &Node) {
    if node.as_number().is_some_and(|count| count < 0.0 || count.fract() != 0.0) {
        v.warning(node.span, "`max-parallel` must be a whole number above zero").help("remove it for no limit");
    }
}

pub(super) fn concurrency(v: &mut Validator, node: &Node) {
    if let Some(queue) = node.get("queue").filter(|queue| queue.text() == Some("max"))
        && let Some(cancel) = node.get("cancel-in-progress").filter(|cancel| cancel.as_bool() == Some(true))
    {
        v.error(queue.focus(), "GitHub refuses `queue: max` together with `cancel-in-progress: true`")
            .related(cancel.span, "this cancels runs rather than queueing them")
            .help("keep one of the two");
    }
    if let Some(group) =
        node.get("group").filter(|group| literal(group).is_some_and(|name| name.chars().count() > MAX_GROUP_LENGTH))
    {
        v.error(group.focus(), format!("a concurrency group's name may have at most {MAX_GROUP_LENGTH} characters"));
    }
}

pub(super) fn runner_group(v: &mut Validator, node: &Node) {
    if let Some((owner, name)) = node.text().and_then(|text| text.split_once('/'))
        && (name.is_empty() || name.contains('/') || !word_list!("org organization ent enterprise").has(owner))
    {
        v.error(node.focus(), "this is no runner group's name")
            .help("write `NAME`, `organization/NAME` or `enterprise/NAME`");
    }
}

pub(super) fn container(v: &mut Validator, node: &Node) {
    if !node.entries().iter().any(|entry| entry.key.has_expression() || nearest(entry.name(), ["image"]).is_some()) {
        v.error(v.place_of(node), format!("{} lacks `image`", v.subject()));
    }
}

pub(super) fn credentials(v: &mut Validator, node: &Node) {
    if let Some(missing) =
        ["username", "password"].into_iter().find(|key| node.entries().len() < 2 && node.entry(key).is_none())
    {
        v.warning(v.place_of(node), format!("without `{missing}`, the runner does not log in to the registry"));
    }
}

pub(super) fn snapshot_version(v: &mut Validator, node: &Node) {
    let major = node.text().and_then(|text| text.strip_suffix(".*"));
    if node.text() != Some("") && major.is_none_or(|major| major.parse::<u32>().is_err()) {
        v.warning(node.focus(), "GitHub numbers a snapshot itself, and takes only a major version such as `2.*`");
    }
}

pub(super) fn wait_all(v: &mut Validator, node: &Node) {
    if node.as_bool() == Some(false) {
        v.error(node.span, "`wait-all` cannot be `false`").help("remove the step, or leave the value empty");
    }
}

pub(super) fn parallel(v: &mut Validator, steps: &Node) {
    let entries = steps.items().iter().flat_map(Node::entries);
    for entry in entries.filter(|entry| word_list!("background wait wait-all cancel parallel").has(entry.name())) {
        v.error(entry.key.focus(), format!("`{}` is not allowed inside `parallel`", entry.name()))
            .help("the group starts its steps in the background and waits for them itself");
    }
}

pub(super) fn input_count(v: &mut Validator, inputs: &Node) {
    if inputs.entries().len() > MAX_DISPATCH_INPUTS {
        let message = format!(
            "`workflow_dispatch` may have {MAX_DISPATCH_INPUTS} inputs, and this has {}",
            inputs.entries().len()
        );
        v.error(v.place_of(inputs), message).help("gather some in one JSON input");
    }
}

pub(super) fn dispatch_input(v: &mut Validator, input: &Node) {
    let kind = input.get("type").and_then(Node::text).unwrap_or("string");
    let options = input.entry("options");
    let items = options.iter().flat_map(|entry| entry.value.items());
    let choices = Named::new(v.arena, items.filter_map(|item| Some((item.text()?, item))));
    match options {
        Some(options) if nearest(kind, ["choice"]).is_none() => {
            v.warning(
                options.key.focus(),
                "GitHub offers `options` only for `type: choice`, and this input takes any text",
            )
            .help("add `type: choice`");
        }
        _ if kind == "choice"
            && choices.is_empty()
            && !input
                .entries()
                .iter()
                .any(|entry| entry.name() != "options" && nearest(entry.name(), ["options"]).is_some()) =>
        {
            v.error(v.place_of(input), format!("the choice {} has no `options`", v.subject()));
        }
        _ => {}
    }
    for (first, again) in choices.repeats().filter(|(first, again)| first.text() == again.text()) {
        v.warning(again.focus(), "this option is listed twice").related(first.focus(), "first here");
    }
    let Some((default, text)) =
        input.get("default").and_then(|node| Some((node, literal(node).filter(|text| !text.is_empty())?)))
    else {
        return;
    };
    let problem = match kind {
        "choice" if !choices.is_empty() && !choices.has(text) => "none of its options",
        "boolean" if !word_list!("true false").has_ignoring_case(text) => "neither `true` nor `false`",
        "number" if yaml::parse_number(text).is_none() => "no number",
        _ => return,
    };
    let finding = v.warning(default.focus(), format!("this input's default, {}, is {problem}", Code(text)));
    suggest(finding, text, choices.names());
}

pub(super) fn call_input(v: &mut Validator, input: &Node) {
    let Some(default) = input.get("default").filter(|default| literal(default).is_some()) else { return };
    let (kind, name) = match input.get("type").and_then(Node::text) {
        Some("boolean") => (Kind::Bool, "`true` or `false`"),
        Some("number") => (Kind::Number, "a number"),
        _ => return,
    };
    if default.kind() != Some(kind) {
        let finding =
            v.error(default.focus(), format!("this input's default must be {name}, and is {}", default.describe()));
        if let Some(text) = default.text().filter(|text| yaml::resolve(text) == kind) {
            finding.help("remove the quotes").fix(Applicability::Safe, Ok(vec![Edit::replace(default.span, text)]));
        }
    }
}

pub(super) fn action_outputs(v: &mut Validator, action: &Node) {
    let is_composite = action.get("runs").is_some_and(|runs| runs.entry("steps").is_some());
    let outputs = action.get("outputs").filter(|_| is_composite).map(Node::entries).unwrap_or_default();
    for output in
        outputs.iter().filter(|output| output.value.entries().iter().all(|entry| entry.name() == "description"))
    {
        v.warning(
            output.key.focus(),
            format!("the output {} has no `value`, so it is always empty", Code(output.name())),
        )
        .help("a composite action hands on a step's output: `value: ${{ steps.ID.outputs.NAME }}`");
    }
}
