#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let arena = bumpalo::Bump::new();
    let script = wflint::shell::Parser::new(&arena).parse(text);
    for command in script.commands {
        let words = command.prefix.iter().chain(command.arguments).chain(command.output);
        let ranges = words.map(|word| word.range).chain(command.input).chain([command.range]);
        ranges.for_each(|range| assert!(text.get(range.range()).is_some()));
        assert!(script.pipeline(command).take(script.commands.len() + 1).count() <= script.commands.len());
    }
    script.expansions.iter().for_each(|expansion| assert!(text.get(expansion.range.range()).is_some()));
});
