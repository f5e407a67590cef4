use crate::analysis::is_title_or_group;
use crate::cron::{Cron, Zone};
use crate::rule::prelude::*;
use crate::schema::Site;

pub static RULE: Rule = rule!("cron-duplicate", Schedule, Warning, [OnFile(check)]);

/// Each entry is compared with at most this many before it.
const MAX_COMPARED: usize = 100;
/// Entries in different zones are compared firing by firing, this far.
const MAX_FIRINGS: usize = 1500;

fn check(cx: &Context, out: &mut Findings) {
    let entries: Vec<_> = cx.sound_entries().filter_map(|(entry, _)| Some((entry, entry.timing()?))).collect();
    if entries.len() < 2 {
        return;
    }
    let is_told_apart = cx.reads_schedule() && !only_names_the_run(cx) || cx.others_read_schedule();
    for (index, &(entry, timing)) in entries.iter().enumerate() {
        let earlier = entries[..index]
            .iter()
            .rev()
            .take(MAX_COMPARED)
            .filter(|(other, _)| !is_told_apart || other.is_named_by(entry.text.value));
        if let Some((other, when)) =
            earlier.into_iter().find_map(|&(other, other_timing)| Some((other, coincidence(timing, other_timing, cx)?)))
        {
            out.report(
                entry.text.span(),
                format!("this entry and another both fire at {when}, so the same work runs twice at once"),
            )
            .related(other.text.span(), "the other entry")
            .help("leave that time out of one, or give each its own jobs with `if: github.event.schedule == '…'`");
        }
    }
}

/// Whether the entry that fired goes only into titles and groups, and so changes none of the work.
fn only_names_the_run(cx: &Context) -> bool {
    let reads_it = |site: &&Site| site.template.paths().any(|path| path.is("github.event.schedule"));
    let mut readers = cx.file.sites.iter().filter(reads_it).peekable();
    readers.peek().is_some() && readers.all(is_title_or_group)
}

/// The first time at which both fire.
fn coincidence((cron, zone): (&Cron, &Zone), (other, other_zone): (&Cron, &Zone), cx: &Context) -> Option<String> {
    let may_coincide = if zone.name() == other_zone.name() {
        cron.minute.overlaps(&other.minute) && cron.hour.overlaps(&other.hour) && cron.shares_a_date_with(other)
    } else {
        cron.minute.values().any(|minute| (0..4).any(|quarter| other.minute.has((minute + 15 * quarter) % 60)))
    };
    let (mut after, mut turn) = (cx.now, [(cron, zone), (other, other_zone)]);
    // Each in turn leaps to its first firing that is not before the other's.
    for _ in (0..MAX_FIRINGS).take_while(|_| may_coincide) {
        let next = turn[0].0.firings(turn[0].1.rules(), after).next()?;
        after = next.checked_sub(jiff::SignedDuration::from_secs(1)).ok()?;
        if turn[1].0.firings(turn[1].1.rules(), after).next()? == next {
            return Some(format!(
                "{} ({})",
                zone.rules().to_datetime(next).strftime("%H:%M on %A %Y-%m-%d"),
                zone.name()
            ));
        }
        turn.reverse();
    }
    None
}
