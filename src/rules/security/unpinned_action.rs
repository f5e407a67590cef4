use crate::model::{File, Target, Uses};
use crate::rule::prelude::*;
use crate::text::{is_one_of, split_at_byte};

pub static RULE: Rule = rule!("unpinned-action", Security, Note, [OnFile(check)]);

fn check(cx: &Context, out: &mut Findings) {
    let used = cx.file.steps().filter_map(|step| step.uses).chain(cx.file.jobs().iter().filter_map(|job| job.uses));
    let mut is_locked = None;
    for uses in used.filter(|uses| !uses.is_pinned_to_commit()) {
        let Target::Remote { name, reference } = uses.target else { continue };
        let owner = split_at_byte(name, b'/').map_or(name, |(owner, _)| owner);
        if !is_one_of(owner, &["actions", "github"]) && !*is_locked.get_or_insert_with(|| has_lock(cx)) {
            report(uses, owner, reference, cx, out);
        }
    }
}

fn report(uses: &Uses, owner: &str, reference: &str, cx: &Context, out: &mut Findings) {
    let span = uses.text.span_of_part(reference);
    // This action picks the toolchain by branch, and asks for `master` wherever an input picks it.
    let is_as_documented = uses.remote_name() == Some("dtolnay/rust-toolchain");
    let finding = if !matches!(reference.trim_start_matches("refs/heads/"), "main" | "master") || is_as_documented {
        out.report(
            span,
            format!("whoever controls `{owner}` can move {}, and so change the code that runs here", Code(reference)),
        )
    } else if !is_own(owner, cx) {
        out.report(
            span,
            format!("every push to `{owner}`'s `{reference}` changes the code that runs here, released or not"),
        )
        .severity(Warning)
    } else {
        return;
    };
    finding.help("pin it to a commit, with the version in a comment: `@<40 hex digits> # v1.2.3`");
}

/// GitHub's lock file pins every action of the workflows that it lists.
fn has_lock(cx: &Context) -> bool {
    cx.project
        .repository
        .actions_lock(cx.project.workspace)
        .is_some_and(|lock| lock.text().contains(cx.file.file_name()))
}

/// Whether the repository is that owner's, as its remote or its workflows' own conditions show.
fn is_own(owner: &str, cx: &Context) -> bool {
    let (repository, owner) = (cx.project.repository, owner.to_lowercase());
    let config = repository.read(&repository.root.join(".git").join("config"), cx.project.workspace);
    let is_remote = config.is_ok_and(|config| {
        ["/", ":"].iter().any(|before| config.text().to_lowercase().contains(&format!("github.com{before}{owner}/")))
    });
    is_remote || cx.project.survey("github.repository", owners_named).contains_key(&owner)
}

fn owners_named(file: &File) -> Vec<(String, Span)> {
    let tests = file.sites.iter().flat_map(|site| site.template.nodes).filter_map(|expr| expr.as_equality());
    let names = tests
        .filter(|(_, path, _)| path.is_any(&["github.repository", "github.repository_owner"]))
        .filter_map(|(_, _, literal)| literal.string()?.split('/').next());
    names.map(|owner| (owner.to_lowercase(), Span::default())).collect()
}
