use crate::data::Version;
use crate::data::actions::KnownAction;
use crate::model::{File, Uses};
use crate::rule::prelude::*;
use crate::text::nearest;
use crate::text::phrase::code_list;

pub static RULE: Rule = rule!("action-input", Validity, Error, [OnStep(check)]);

fn check(step: &Step, cx: &Context, out: &mut Findings) {
    let Some(uses) = step.uses else { return };
    if let Some((file, action)) = cx
        .project
        .action_of(step)
        .and_then(|file| Some((file, file.action().filter(|action| action.inputs.is_complete)?)))
    {
        let inputs = &action.inputs.named;
        let required = inputs.iter().filter(|(_, input)| input.is_required && input.default.is_none());
        let lookup = |name: &str| inputs.get(name).map(|input| input.deprecation);
        let call = Call { step, uses, file: Some(file), is_docker: action.runs_with("docker"), is_closed: true };
        call.compare(inputs.names(), required.map(|(name, _)| name), lookup, out);
    } else if let Some(known) = uses.known {
        let lookup =
            |name: &str| known.input(name).map(|input| (input.is_deprecated && is_current(&known, uses)).then_some(""));
        // The newest major version may have gained inputs since our table was made, unless it is pinned to a release.
        let is_closed = known.is_superseded
            || uses.version.is_some_and(|version| version.bytes().filter(|&byte| byte == b'.').count() == 2);
        let call = Call { step, uses, file: None, is_docker: known.runtime == "docker", is_closed };
        call.compare(known.inputs().map(|input| input.name), known.required_inputs(), lookup, out);
    }
}

/// The table marks what the newest release deprecates, which an older one may still need.
fn is_current(known: &KnownAction, uses: &Uses) -> bool {
    uses.numbers.is_none_or(|numbers| numbers.len() == 1 || Some(numbers) == Version::parse(known.newest))
}

struct Call<'a> {
    step: &'a Step<'a>,
    uses: &'a Uses<'a>,
    /// The action's file, if it is local.
    file: Option<&'a File<'a>>,
    is_docker: bool,
    /// Whether an input that is not declared surely does not exist.
    is_closed: bool,
}

impl Call<'_> {
    /// `lookup` gives, for an input that is declared, why it is deprecated, if it is.
    fn compare<'d>(
        &self,
        names: impl Iterator<Item = &'d str> + Clone,
        required: impl Iterator<Item = &'d str>,
        lookup: impl Fn(&str) -> Option<Option<&'d str>>,
        out: &mut Findings,
    ) {
        let action = Code(self.uses.remote_name().unwrap_or(self.uses.text.value));

        let mut misspelt = Vec::new();
        for (name, pair) in self.step.with.named.iter().filter(|(_, pair)| !pair.entry.key.has_expression()) {
            let key = pair.entry.key.focus();
            let finding = match lookup(name) {
                Some(None) => continue,
                Some(Some(message)) => {
                    let finding =
                        out.report(key, format!("{action} has deprecated the input {}", Code(name))).severity(Warning);
                    let successor = names.clone().find(|other| *other != name && other.replace('-', "_") == name);
                    match successor {
                        Some(meant) if !self.step.with.named.has(meant) => finding.did_you_mean(name, meant),
                        _ => finding.help(if message.is_empty() {
                            "its README says what replaces it".into()
                        } else {
                            message.trim().to_owned()
                        }),
                    }
                }
                None if self.is_docker && matches!(name, "args" | "entrypoint") => continue,
                None => {
                    let meant = nearest(name, names.clone());
                    if meant.is_none() && !self.is_closed {
                        continue;
                    }
                    misspelt.extend(meant);
                    let finding =
                        out.report(key, format!("{action} has no input {}, so this value is ignored", Code(name)));
                    if self.file.is_none() {
                        finding.admits(name);
                    }
                    match meant {
                        Some(meant) if !self.step.with.named.has(meant) => finding.did_you_mean(name, meant),
                        _ if (1..=8).contains(&names.clone().count()) => {
                            finding.help(format!("it takes {}", code_list(names.clone(), "and")))
                        }
                        _ => finding.help("remove it, or see the action's README for the right name"),
                    }
                }
            };
            self.point_at_declaration(finding);
        }
        let missing: Vec<&str> =
            required.filter(|name| !self.step.with.may_have(name) && !misspelt.contains(name)).collect();
        if !missing.is_empty() {
            let finding = out
                .report(
                    self.uses.text.span(),
                    format!("{action} requires {}, which this step does not give", code_list(missing, "and")),
                )
                .help("add it under `with:`");
            self.point_at_declaration(finding);
        }
    }

    fn point_at_declaration(&self, finding: &mut crate::diagnostic::Finding) {
        if let Some((file, action)) = self.file.and_then(|file| Some((file, file.action()?))) {
            finding.related_in(
                file.source,
                action.root.entry("inputs").map_or(action.root.node.focus(), |inputs| inputs.key.span),
                "the action's inputs",
            );
        }
    }
}
