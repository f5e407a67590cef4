#![no_main]

use wflint::cron::{Cron, Zone};

libfuzzer_sys::fuzz_target!(|text: &str| match Cron::parse(text) {
    Err(error) => assert!(text.get(error.range.range()).is_some()),
    Ok(cron) => {
        assert!(!cron.describe().is_empty());
        let zone = Zone::named("Australia/Lord_Howe").unwrap();
        let firings: Vec<_> = cron.firings(zone.rules(), "2027-04-03T12:00:00Z".parse().unwrap()).take(4).collect();
        assert!(firings.is_sorted_by(|a, b| a < b));
        assert_eq!(cron.ever_fires(), !firings.is_empty());
        assert_eq!(cron.ever_fires(), cron.runs_a_month() > 0.0);
        cron.shortest_gap_under(60);
    }
});
