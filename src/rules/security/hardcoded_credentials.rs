use crate::rule::prelude::*;

pub static RULE: Rule = rule!("hardcoded-credentials", Security, Error, [OnJob(check)]);

fn check(job: &Job, _: &Context, out: &mut Findings) {
    let services = job
        .section
        .get("services")
        .into_iter()
        .flat_map(|services| services.node.entries().iter().map(move |service| services.at(&service.value)));
    for credentials in
        job.section.get("container").into_iter().chain(services).filter_map(|container| container.get("credentials"))
    {
        let is_literal = credentials
            .text("password")
            .is_some_and(|password| password.template.is_none() && !password.value.is_empty());
        if let Some(password) = credentials.entry("password").filter(|_| is_literal) {
            out.report(
                password.key.focus(),
                "this registry password can be read by anyone who can read the repository",
            )
            .help("write `${{ secrets.NAME }}`, and change the password, since git keeps the old one");
        }
    }
}
