use crate::analysis::commands::{is_printer, prints_to_log};
use crate::analysis::{Variable, keeps_credentials};
use crate::data::Words;
use crate::expr::{Function, Kind};
use crate::model::Text;
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::shell::{Command, Expansion, Script};

pub static RULE: Rule = rule!(
    "secret-exposure",
    Security,
    Warning,
    [OnExpressions(check_all_secrets), OnScript(check_encoding), OnJob(check_upload)]
);

const ENCODERS: Words = Words::new("base64 base32 xxd od hexdump rev");
const PASS_THROUGH: Words = Words::new("tr fold head cut cat tee sed");

fn check_all_secrets(site: &Site, _: &Context, out: &mut Findings) {
    for expr in site
        .template
        .nodes
        .iter()
        .filter(|expr| matches!(expr.kind, Kind::Call(Function::ToJson, [argument]) if argument.is_path("secrets")))
    {
        out.report(
            site.node.span_of(expr.range),
            "this hands over every secret of the repository and its organisation, whether needed or not",
        )
        .help("name the secrets that are needed, one by one");
    }
}

fn encodes(command: &Command) -> bool {
    let decodes =
        || command.texts().any(|text| ["-d", "-D", "--decode", "-r"].iter().any(|option| text.starts_with(option)));
    match command.program {
        // `s/./& /g` spaces the characters out.
        "sed" => command.texts().any(|text| text.contains("/./& ") || text.contains("/./ &")),
        "openssl" => {
            command.texts().any(|text| matches!(text, "base64" | "-base64"))
                && command.arguments.len() <= 3
                && command.texts().next() != Some("dgst")
                && !decodes()
        }
        program => program.len() > 1 && ENCODERS.has(program) && !decodes(),
    }
}

fn check_encoding(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    let Some(run) = step.run.filter(|_| script.commands.iter().any(encodes)) else { return };
    let holds_secret = |text: Text, range: Span| {
        text.paths()
            .any(|path| (path.starts_with("secrets.*") || path.is("github.token")) && range.contains(path.range()))
    };
    let is_secret =
        |expansion: &&Expansion| match expansion.variable.map(|name| cx.own_variable(step.job, Some(step), name)) {
            Some(Variable::Set(text)) => holds_secret(text, Span::new(0, text.value.len())),
            Some(_) => false,
            None => holds_secret(run, expansion.range),
        };
    for command in script.commands.iter().filter(|command| is_printer(command) || encodes(command)) {
        let mut from_encoder = script.pipeline(command).skip_while(|stage| !encodes(stage)).peekable();
        let is_printed = from_encoder.peek().is_some()
            && script
                .pipeline(command)
                .skip(1)
                .all(|stage| stage.output.is_none() && (encodes(stage) || PASS_THROUGH.has(stage.program)))
            && command.output.is_none()
            && (!command.is_substituted || is_printed_later(script, command));
        if let Some(secret) = script.expansions_of(command).filter(|_| is_printed).find(is_secret) {
            out.report(
                run.span_of(secret.range),
                "this secret is encoded and then printed, and the log hides only its plain form",
            )
            .help("send the result to a file or a variable; if this has run, replace the secret");
        }
    }
}

/// Whether the result of a `$( )` reaches the log unmasked, at once or through a variable.
fn is_printed_later(script: &Script, command: &Command) -> bool {
    let Some(holder) = script.parent(command).filter(|_| !script.text.contains("add-mask")) else { return false };
    let variable = holder.assignments().find(|(_, word)| word.range.contains(command.range)).map(|(name, _)| name);
    let reads_it = |later: &Command| {
        variable.is_some()
            && script.expansions_of(later).any(|expansion| {
                expansion.variable == variable
                    && later
                        .arguments
                        .iter()
                        .any(|word| word.range.contains(expansion.range) && !word.text.contains("$("))
            })
    };
    prints_to_log(script, holder)
        || script.following(holder).any(|later| prints_to_log(script, later) && reads_it(later))
}

fn check_upload(job: &Job, _: &Context, out: &mut Findings) {
    // From version 6 the checkout keeps its token outside the workspace.
    let stores_token = |step: &&Step| {
        step.uses_action("actions/checkout")
            && keeps_credentials(step) == Some(true)
            && step.uses.and_then(|uses| uses.major_version()).is_some_and(|major| major < 6)
    };
    let Some(checkout) = job.steps.list.iter().find(stores_token) else { return };
    let folder = checkout.with.get("path").map_or("", |path| path.value);
    for upload in job.steps.list[checkout.index..].iter().filter(|step| step.uses_action("actions/upload-artifact")) {
        let has_hidden_files = upload.with.get("include-hidden-files").is_some_and(|flag| flag.is("true"))
            || matches!(upload.uses.and_then(|uses| uses.numbers).as_deref(), Some([4, ..4, ..]));
        let Some(paths) = upload.with.get("path").filter(|paths| {
            has_hidden_files && !paths.value.lines().any(|line| line.starts_with('!') && line.contains(".git"))
        }) else {
            continue;
        };
        if let Some(line) = paths
            .value
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && ["", ".git", bare(folder)].contains(&bare(line)))
        {
            out.report(
                paths.span_of_part(line),
                "this upload includes `.git/config`, where the checkout keeps the job's token",
            )
            .related(checkout.uses.map(|uses| uses.text.span()).unwrap_or_default(), "stores the token")
            .help("add `persist-credentials: false` to the checkout, or `!.git` to the paths");
        }
    }
}

/// A path relative to the workspace, without what does not change its meaning.
fn bare(path: &str) -> &str {
    let path = path.split_once("github.workspace").map_or(path, |(_, rest)| rest.trim_start_matches([' ', '}', '/']));
    let path = path.trim_start_matches("./").trim_end_matches("/*").trim_end_matches("**").trim_end_matches('/');
    if path == "." { "" } else { path }
}
