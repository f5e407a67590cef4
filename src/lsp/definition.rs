//! From a name to the place that declares it.

use lsp_types::{Location, Position};

use super::positions::touches;
use super::view::View;
use crate::expr::Path;
use crate::model::{File, Pairs, Uses};
use crate::schema::Site;
use crate::source::Span;

pub(super) fn at(view: &View, position: Position) -> Option<Location> {
    let (file, cursor) = (view.file, view.cursor(position));
    let in_this_file = needed_job(file, cursor).or_else(|| named_in_expression(file, cursor));
    let (file, span) = in_this_file.map(|span| (file, span)).or_else(|| called(view, cursor))?;
    view.location(file.source, span)
}

fn needed_job(file: &File, cursor: Span) -> Option<Span> {
    let need = file.jobs().iter().flat_map(|job| &job.needs).find(|need| touches(need.node.written, cursor))?;
    Some(file.job(need.job)?.key.focus())
}

fn named_in_expression(file: &File, cursor: Span) -> Option<Span> {
    file.sites.iter().filter(|site| touches(site.node.span, cursor)).find_map(|site| {
        let path = site.template.paths().find(|path| touches(site.node.span_of(path.range()), cursor))?;
        declaration(path, site, file, cursor)
    })
}

fn declaration(path: Path, site: &Site, file: &File, cursor: Span) -> Option<Span> {
    let name_after = |prefix| path.after(prefix)?.first();
    if let Some(id) = name_after("steps") {
        return Some(file.steps_of(site.job)?.named(id.text)?.id?.span());
    }
    if let Some(name) = name_after("inputs").or(name_after("github.event.inputs")) {
        return input(file, name.text);
    }
    let job = file.workflow()?.job_named(name_after("needs").or(name_after("jobs"))?.text)?;
    let output = name_after("*.*.outputs").filter(|name| touches(site.node.span_of(name.range), cursor));
    Some(output.and_then(|name| job.outputs.named.get(name.text)).map_or(job.key, |pair| &pair.entry.key).focus())
}

fn input(file: &File, name: &str) -> Option<Span> {
    let of_workflow = file.workflow().into_iter().flat_map(|on| [&on.call_inputs, &on.dispatch_inputs]);
    let mut declarations = of_workflow.chain(file.action().map(|action| &action.inputs));
    declarations.find_map(|inputs| inputs.named.get(name)).map(|input| input.key.focus())
}

/// From a local `uses:` to the top of its file, and from a key of its `with:` to that input.
fn called<'a>(view: &View<'a>, cursor: Span) -> Option<(&'a File<'a>, Span)> {
    let follow = |uses: &Uses, with: &Pairs, find: &dyn Fn(&Uses) -> Option<&'a File<'a>>| {
        if touches(uses.text.node.written, cursor) {
            return Some((find(uses)?, Span::default()));
        }
        let (name, _) = with.named.iter().find(|(_, pair)| touches(pair.entry.key.written, cursor))?;
        find(uses).and_then(|file| Some((file, input(file, name)?)))
    };
    let (file, project) = (view.file, view.project);
    let (workflow, action) =
        (|uses: &Uses| project.workflow_at(uses).found(), |uses: &Uses| project.action_at(uses).found());
    (file.jobs().iter().find_map(|job| follow(job.uses.as_ref()?, &job.with, &workflow)))
        .or_else(|| file.steps().find_map(|step| follow(step.uses.as_ref()?, &step.with, &action)))
}
