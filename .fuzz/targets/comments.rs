#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let statement = wflint::cron::prose::read(text);
    statement.times.iter().for_each(|time| assert!(time.hour < 24 && time.minute < 60));
    let ranges = statement.times.iter().map(|time| time.range).chain(statement.places.iter().map(|place| place.1));
    for range in ranges.chain(statement.local_phrase).chain(statement.season) {
        assert!(text.get(range.range()).is_some());
    }
});
