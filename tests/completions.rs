//! `wflint completions`. `.ci/checks/completions.sh` feeds the scripts to real shells.

mod support;

use support::Repo;

#[test]
fn each_shell_learns_the_commands_and_options() {
    let registrations = [
        ("bash", "complete -F _wflint"),
        ("zsh", "#compdef wflint"),
        ("fish", "complete -c wflint"),
        ("powershell", "Register-ArgumentCompleter"),
    ];
    for (shell, registration) in registrations {
        let outcome = Repo::with(&[]).run(&["completions", shell]);
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{shell}");
        for word in [registration, "explain", "schedule", "changed-since"] {
            assert!(outcome.stdout.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn rule_ids_are_completed_but_do_not_swamp_the_help() {
    let repo = Repo::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        assert!(repo.run(&["completions", shell]).stdout.contains("upload-without-always"), "{shell}");
    }
    let zsh = repo.run(&["completions", "zsh"]).stdout;
    assert!(zsh.lines().any(|line| line.starts_with("':rule") && line.contains("upload-without-always")));
    assert!(!repo.run(&["check", "--help"]).stdout.contains("upload-without-always"));
}

#[test]
fn an_unknown_shell_is_refused_with_the_known_ones() {
    let outcome = Repo::with(&[]).run(&["completions", "csh"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
    assert!(outcome.stderr.contains("powershell"), "{}", outcome.stderr);
}
