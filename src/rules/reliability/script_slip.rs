use crate::data::Words;
use crate::data::contexts::Contexts;
use crate::model::Text;
use crate::rule::prelude::*;
use crate::shell::{Command, Quoting, Script, Word};
use crate::yaml::Style;

pub static RULE: Rule = rule!("script-slip", Reliability, Warning, [OnScript(check)]);

const RUNNER_FILES: Words = Words::new("GITHUB_OUTPUT GITHUB_ENV GITHUB_PATH GITHUB_STEP_SUMMARY GITHUB_STATE");
const COMMON_PROGRAMS: Words = Words::new(
    "cd echo export ls mkdir cp mv rm cat chmod source sudo git gh make cmake npm npx pnpm yarn node pip pip3 python python3 pytest tox uv poetry \
     cargo go docker bundle mvn gradle dotnet curl wget terraform",
);
const COMMON_VERBS: Words = Words::new(
    "install ci run build test add commit push pull config checkout clone fetch update sync check lint publish exec",
);
/// Programs whose arguments are another command.
const LAUNCHERS: Words = Words::new(
    "docker podman ssh xargs find npx bash sh strace valgrind retry nix nix-shell conda mamba micromamba pixi kubectl cross coverage hyperfine su \
     chroot gdb lldb perf parallel arch unshare nsenter flock stdbuf taskset watch lima limactl vagrant wine",
);

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    let Some(run) = step.run else { return };
    // A tool that writes YAML wraps long lines in double quotes, with a backslash at each break.
    let is_wrapped =
        |raw: &str| run.node.style() == Some(Style::DoubleQuoted) && raw.lines().any(|line| line.ends_with('\\'));
    let has_lines = |raw: &str| raw.contains('\n') && !is_wrapped(raw);
    if run.node.scalar().is_some_and(|scalar| scalar.style != Style::Literal && has_lines(scalar.raw())) {
        folded_lines(script, run, cx, out);
    }
    for command in script.commands {
        let tee_targets = command.arguments.iter().filter(|_| command.program == "tee");
        for target in command
            .output
            .into_iter()
            .chain(tee_targets)
            .filter(|word| word.text.starts_with('G') && RUNNER_FILES.has(word.text))
        {
            let meant = format!("\"${}\"", target.text);
            out.report(
                run.span_of(target.range),
                format!("without `$`, this writes to a file named `{}`, which the runner never reads", target.text),
            )
            .help(format!("write `{meant}`"))
            .fix(Safe, cx.file.editor().replace_in(run.node, target.range, &meant).map(|edit| vec![edit]));
        }
    }
    for expansion in
        script.expansions.iter().filter(|expansion| expansion.variable.is_some() && expansion.quoting != Quoting::Inert)
    {
        let start = expansion.range.start();
        let inner = script.text[start..]
            .strip_prefix("${")
            .and_then(|rest| Some(&rest[..rest.bytes().take(200).position(|byte| byte == b'}')?]));
        let is_path = |text: &&str| {
            text.trim().split_once('.').is_some_and(|(context, _)| {
                Contexts::named(context).is_some() && context.bytes().all(|byte| byte.is_ascii_lowercase())
            })
        };
        if let Some(inner) = inner.filter(is_path) {
            let (range, meant) = (Span::new(start, start + inner.len() + 3), format!("${{{{ {} }}}}", inner.trim()));
            let finding = out.report(
                run.span_of(range),
                "one pair of braces is no expression, so the shell gets this and stops with \"bad substitution\"",
            );
            finding.help(format!("write {}", Code(&meant)));
            if !script.text[range.end()..].starts_with('}') {
                finding.fix(Safe, cx.file.editor().replace_in(run.node, range, &meant).map(|edit| vec![edit]));
            }
        }
    }
}

fn folded_lines(script: &Script, run: Text, cx: &Context, out: &mut Findings) {
    let source = cx.file.source;
    let starts_line = |word: &Word| source.before_on_line(run.span_of(word.range).start()).trim().is_empty();
    for command in script.commands {
        let mut previous = command.prefix.last();
        for (index, word) in command.arguments.iter().enumerate() {
            let is_stray_backslash = word.text.starts_with("\\ ")
                && source.text()[run.span_of(word.range).start() + 1..].starts_with(['\n', '\r']);
            let next = command.arguments.get(index + 1);
            if is_stray_backslash {
                out.report(
                    run.span_of(Span::new(word.range.start(), word.range.start() + 1)),
                    "YAML joins these lines, so this `\\` escapes a space and spoils the next argument",
                )
                .help("write `run: |`, or drop the backslashes");
                return;
            }
            if looks_like_command(
                command,
                previous,
                word,
                next.filter(|next| may_start_command(word, command) && !starts_line(next)),
            ) && starts_line(word)
            {
                out.report(
                    run.span_of(word.range),
                    format!(
                        "YAML joins these lines into one, so this becomes an argument of {}",
                        Code(command.program)
                    ),
                )
                .help("write `run: |`, which keeps the line breaks");
                return;
            }
            previous = Some(word);
        }
    }
}

fn may_start_command(word: &Word, command: &Command) -> bool {
    word.text.len() == word.range.len()
        && (word.text == command.program || word.text.starts_with("./") || COMMON_PROGRAMS.has(word.text))
}

/// `next` is what follows `word` on its line.
fn looks_like_command(command: &Command, previous: Option<&Word>, word: &Word, next: Option<&Word>) -> bool {
    let launches = LAUNCHERS.has(command.program)
        || command.texts().any(|text| matches!(text, "--" | "exec" | "x"))
        || command.program != "npm" && command.texts().next() == Some("run");
    let is_awaited = previous.is_some_and(|previous| previous.text.starts_with('-') && !previous.text.contains('='));
    let takes_names = command.texts().any(|text| matches!(text, "install" | "add"));
    // Among packages, a dot is part of a version.
    let is_file_name = |text: &str| {
        text.contains('.') && (!takes_names || [".py", ".sh", ".js"].iter().any(|end| text.ends_with(end)))
    };
    let has_arguments = next.is_some_and(|next| {
        COMMON_VERBS.has(next.text)
            || matches!(word.text, "cd" | "echo" | "export")
            || next.text.starts_with('-')
            || next.text.contains('/')
            || is_file_name(next.text)
    });
    match () {
        _ if !may_start_command(word, command) => false,
        _ if word.text == command.program && next.is_some() => {
            command.program != "docker" || command.texts().next() != Some("run")
        }
        _ if word.text == "sudo" && next.is_some_and(|next| next.text == command.program) => true,
        _ if launches || is_awaited => false,
        _ if word.text.starts_with("./")
            && previous.is_some_and(|file| file.text.trim_start_matches("./") == &word.text[2..]) =>
        {
            command.program == "chmod"
        }
        _ if word.text.starts_with("./") => {
            word.text.ends_with(".sh") && matches!(command.program, "cd" | "npm" | "make" | "mkdir" | "export")
                || command.prefix.last().is_some_and(|program| program.text.ends_with(".sh"))
                    && word.text.ends_with(".sh")
        }
        _ => has_arguments || next.is_none() && !takes_names && matches!(word.text, "make" | "pytest" | "tox" | "ls"),
    }
}
