//! Firings of seeded random crons, against two independent implementations.

use std::str::FromStr;

use croner::parser::{CronParser, FixedTimeRule};
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use wflint::cron::{Cron, Zone, clock_changes};

const FIRINGS: usize = 8;
const MONTHS: [&str; 12] = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const WEEKDAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
/// Santiago and Havana change at midnight, and Lord Howe by half an hour.
const NORTH: [&str; 4] = ["Europe/Berlin", "Europe/London", "America/New_York", "America/Havana"];
const SOUTH: [&str; 4] = ["Australia/Sydney", "Pacific/Auckland", "America/Santiago", "Australia/Lord_Howe"];

/// A star, a step or a list, of values from `low` to `high` as `spell` writes them.
fn field(rng: &mut Rng, (low, high): (usize, usize), spell: impl Fn(usize) -> String) -> String {
    let term = |rng: &mut Rng| {
        let first = rng.usize(low..=high);
        let last = rng.usize(first..=high);
        match rng.u8(..4) {
            0 => format!("{}-{}", spell(first), spell(last)),
            1 => format!("{}-{}/{}", spell(first), spell(last), rng.usize(1..=high / 2)),
            _ => spell(first),
        }
    };
    match rng.u8(..5) {
        0 => "*".into(),
        1 => format!("*/{}", rng.usize(1..=high)),
        _ => (0..rng.u8(1..=3)).map(|_| term(rng)).collect::<Vec<_>>().join(","),
    }
}

/// The `cron` crate numbers weekdays from 1, so it needs their names.
fn random_cron(rng: &mut Rng, has_names: bool) -> [String; 5] {
    let number = |value: usize| value.to_string();
    let mut fields = [
        field(rng, (0, 59), number),
        field(rng, (0, 23), number),
        field(rng, (1, 31), number),
        field(rng, (1, 12), |month| if has_names { MONTHS[month - 1].into() } else { number(month) }),
        field(rng, (0, 6), |day| if has_names { WEEKDAYS[day].into() } else { number(day) }),
    ];
    fields[2..].iter_mut().filter(|_| rng.bool()).for_each(|field| *field = "*".into());
    fields
}

/// GitHub wants both day fields to match if either starts with a star, and otherwise one of them.
fn needs_both_days([_, _, day, _, weekday]: &[String; 5]) -> bool {
    day.starts_with('*') || weekday.starts_with('*')
}

fn ours(fields: &[String; 5], zone: &Zone, start: Timestamp) -> Vec<Timestamp> {
    Cron::parse(&fields.join(" ")).unwrap().firings(zone.rules(), start).take(FIRINGS).collect()
}

fn croners(fields: &[String; 5], zone: &Zone, start: Timestamp) -> Vec<Timestamp> {
    // `All` is GitHub's rule for a skipped time, and our reading of a repeated one, whatever the fields.
    let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::All).dom_and_dow(needs_both_days(fields)).build();
    let firings = parser.parse(&fields.join(" ")).unwrap().iter_after(start.to_zoned_datetime(zone.rules().clone()));
    firings.take(FIRINGS).map(|firing| firing.timestamp()).collect()
}

/// In the past, where a new release of the zone database changes nothing.
fn random_start(rng: &mut Rng) -> Timestamp {
    Timestamp::from_str("2020-01-01T00:00:00Z").unwrap()
        + SignedDuration::from_secs(rng.i64(..).rem_euclid(4 * 365 * 86_400))
}

#[test]
fn agrees_with_the_cron_crate_in_utc() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let (fields, start) = (random_cron(&mut rng, true), random_start(&mut rng));
        let [minute, hour, day, month, weekday] = fields.each_ref().map(String::as_str);
        // It always wants both day fields, so a union takes two schedules.
        let days = if needs_both_days(&fields) { vec![(day, weekday)] } else { vec![(day, "*"), ("*", weekday)] };
        let after = chrono::DateTime::from_timestamp(start.as_second(), 0).unwrap();
        let mut theirs = Vec::new();
        for (day, weekday) in days {
            let schedule = cron::Schedule::from_str(&format!("0 {minute} {hour} {day} {month} {weekday}")).unwrap();
            theirs
                .extend(schedule.after(&after).take(FIRINGS).map(|at| Timestamp::from_second(at.timestamp()).unwrap()));
        }
        theirs.sort();
        theirs.dedup();
        theirs.truncate(FIRINGS);
        // Its calendar ends with the year 2100.
        let mut ours = ours(&fields, &Zone::UTC, start);
        ours.retain(|at| *at < Timestamp::from_str("2101-01-01T00:00:00Z").unwrap());
        assert_eq!(ours, theirs, "{fields:?} after {start}");
    }
}

fn agrees_with_croner_across_changes(zones: [&str; 4], seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let (mut skipped, mut repeated) = (0, 0);
    for name in zones.iter().cycle().take(2000) {
        let zone = Zone::named(name).unwrap();
        let change = clock_changes(zone.rules(), random_start(&mut rng)).next().unwrap();
        let (fields, lead) = (random_cron(&mut rng, false), rng.i64(-3600..3 * 3600));
        let (cron, start) = (Cron::parse(&fields.join(" ")).unwrap(), change.at - SignedDuration::from_secs(lead));
        if !cron.ever_fires() {
            continue;
        }
        let firings = ours(&fields, &zone, start);
        assert_eq!(firings, croners(&fields, &zone, start), "{fields:?} in {name} after {start}");
        if start < change.at && firings[FIRINGS - 1] > change.at && change.affected(&cron).next().is_some() {
            *if change.repeats() { &mut repeated } else { &mut skipped } += 1;
        }
    }
    assert!(skipped >= 30 && repeated >= 30, "too few crons met a change: {skipped} skipped, {repeated} repeated");
}

#[test]
fn agrees_with_croner_across_northern_clock_changes() {
    agrees_with_croner_across_changes(NORTH, 2);
}

#[test]
fn agrees_with_croner_across_southern_clock_changes() {
    agrees_with_croner_across_changes(SOUTH, 3);
}
