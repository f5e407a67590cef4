//! The grammar of `on:`, which follows the table of events.

use super::shape::Shape::{self, *};
use super::shape::{Key, key, required};
use super::validate::{Validator, suggest};
use super::workflow::{BEFORE_JOBS, NAMES};
use super::{checks, rule};
use crate::data::Words;
use crate::data::contexts::Contexts;
use crate::data::events::{self, Event};
use crate::text::nearest;
use crate::text::phrase::Code;
use crate::yaml::{Entry, Node};

static SCHEDULE: Shape =
    Checked(checks::not_empty, &List(&Record(&[required("cron", &NonEmpty), key("timezone", &NonEmpty)])));

static DISPATCH_INPUT: Shape = Record(&[
    key("description", &Text),
    key("type", &Choice(Words::new("string boolean number choice environment"))),
    key("required", &Bool),
    key("default", &Text),
    key("options", &List(&Text)),
]);
static DISPATCH: [Key; 1] = [key(
    "inputs",
    &Either(&[
        Null,
        Checked(checks::input_count, &Map(&Either(&[Null, Checked(checks::dispatch_input, &DISPATCH_INPUT)]))),
    ]),
)];

static CALL_INPUT: Shape = Record(&[
    key("description", &Text),
    required("type", &Choice(Words::new("string boolean number"))),
    key("required", &Bool),
    key("default", &In(BEFORE_JOBS, &Text)),
]);
static CALL_OUTPUT: Shape =
    Record(&[key("description", &Text), required("value", &In(Contexts::of(&[BEFORE_JOBS, Contexts::JOBS]), &Text))]);
static CALL: [Key; 3] = [
    key("inputs", &Either(&[Null, Map(&Checked(checks::call_input, &CALL_INPUT))])),
    key(
        "secrets",
        &Either(&[Null, Map(&Either(&[Null, Record(&[key("description", &Text), key("required", &Bool)])]))]),
    ),
    key("outputs", &Either(&[Null, Map(&CALL_OUTPUT)])),
];

static FILTER: Shape = Checked(checks::filter, &Either(&[Null, NAMES]));

pub(super) fn validate<'a>(v: &mut Validator<'a>, on: &'a Node<'a>) {
    v.check_keys(on, false);
    if on.one_or_many().is_empty() && on.entries().is_empty() {
        v.error(v.place_of(on), "`on` names no event, so nothing starts this workflow");
    }
    for name in on.one_or_many() {
        if event(v, name).is_some_and(|event| event.name == "schedule") {
            v.error(name.focus(), "`schedule` needs a list of `cron` entries under it");
        }
    }
    for entry in on.entries() {
        if let Some(event) = event(v, &entry.key) {
            let outer = v.at;
            (v.at.key, v.at.owner) = (event.name, Some(entry.key.written));
            configuration(v, event, &entry.value);
            v.at = outer;
        }
    }
}

/// The event that a name stands for, misspelt or not.
fn event<'a>(v: &mut Validator<'a>, node: &'a Node<'a>) -> Option<&'static Event> {
    let Some(name) = node.text() else {
        v.visit(node, &Text);
        return None;
    };
    events::named(name).or_else(|| {
        let finding = v.error(node.focus(), format!("there is no event {}", Code(name))).admits(name);
        if matches!(name, "cron" | "scheduled") {
            finding.help("write `schedule:` with `- cron: '…'` under it");
        } else if events::FILTERS.has(name) || name == "inputs" {
            finding.help("indent it under the event that it belongs to");
        }
        let meant = events::named(nearest(name, events::names())?)?;
        finding.did_you_mean(name, meant.name);
        v.found.corrections.push((node.span, meant.name));
        Some(meant)
    })
}

fn configuration<'a>(v: &mut Validator<'a>, event: &'static Event, node: &'a Node<'a>) {
    if event.name == "schedule" {
        return v.visit(node, &SCHEDULE);
    }
    if !node.is_mapping() {
        return v.visit(node, &Either(&[Null, Record(&[])]));
    }
    let keys: &[Key] = match event.name {
        "workflow_dispatch" => &DISPATCH,
        "workflow_call" => &CALL,
        _ => &[],
    };
    v.check_keys(node, false);
    for entry in node.entries() {
        let names = keys.iter().map(|key| key.name).chain(events::FILTERS.iter().filter(|filter| event.takes(filter)));
        let Some(name) =
            names.clone().find(|name| *name == entry.name()).or_else(|| foreign_key(v, event, entry, names))
        else {
            continue;
        };
        v.visit_entry_as(entry, name, keys.iter().find(|key| key.name == name).map_or(&FILTER, |key| key.shape));
        if name == "types" {
            activity_types(v, event, &entry.value);
        }
    }
}

/// Reports a key that the event does not take, and gives the one that it stands for, if that is evident.
fn foreign_key(
    v: &mut Validator,
    event: &Event,
    entry: &Entry,
    names: impl Iterator<Item = &'static str> + Clone,
) -> Option<&'static str> {
    let (name, span) = (entry.name(), entry.key.focus());
    if events::FILTERS.has(name) {
        v.error_of(
            rule::EVENT_FILTER,
            span,
            format!("`{}` has no `{name}` filter, so GitHub ignores it and runs on every such event", event.name),
        )
        .severity(crate::diagnostic::Severity::Warning)
        .admits(name)
        .help("remove it, and test for what you need in a job's `if:`");
        return None;
    }
    let finding = v.error(span, format!("`{}` takes no key {}", event.name, Code(name))).admits(name);
    if events::named(name).is_some() {
        finding.help("it is an event of its own: line it up with the one above");
        return None;
    }
    let meant =
        nearest(name, names.clone()).or_else(|| names.clone().find(|known| known.strip_suffix("es") == Some(name)));
    match meant {
        Some(meant) => {
            finding.did_you_mean(name, meant);
        }
        None => suggest(finding, name, names),
    }
    v.found.corrections.extend(meant.map(|meant| (entry.key.span, meant)));
    meant
}

fn activity_types<'a>(v: &mut Validator, event: &Event, types: &'a Node<'a>) {
    for node in types.one_or_many().iter().filter(|_| !event.types.has("*")) {
        if let Some(written) = node.text().filter(|written| !written.is_empty() && !event.types.has(written)) {
            let finding = v
                .error(node.focus(), format!("`{}` has no activity type {}", event.name, Code(written)))
                .admits(written);
            suggest(finding, written, event.types.iter());
        }
    }
}
