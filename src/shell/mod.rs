//! A small reader for bash and sh: enough to tell which commands a script runs, and under what conditions.
//!
//! It never fails. What it cannot follow gives a script that is not [`Script::is_understood`].

mod parser;
mod script;
mod words;

pub use parser::Parser;
pub use script::{Command, Expansion, Joint, Quoting, Script, Word};

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use super::*;

    fn programs(text: &str) -> Vec<String> {
        let arena = Bump::new();
        let script = Parser::new(&arena).parse(text);
        assert!(script.is_understood, "{text}");
        script
            .commands
            .iter()
            .filter(|command| !command.program.is_empty())
            .map(|command| command.program.to_owned())
            .collect()
    }

    #[test]
    fn text_is_not_a_command() {
        assert_eq!(
            programs("# git push\necho 'git push' \"git push\" # gh\ncat <<-EOF\n\tgit push\n\tEOF\nls"),
            ["echo", "cat", "ls"]
        );
        assert_eq!(programs("echo ${{ a || 'x;y' }} ${v:-a;b} $((1<<2)) a#b"), ["echo"]);
    }

    #[test]
    fn commands_are_found_wherever_they_nest() {
        assert_eq!(programs("x=$(a | b) && sudo -E env K=v /bin/c `d` <(e)"), ["a", "b", "d", "e", "c"]);
        assert_eq!(
            programs("case $x in\n a|b) one ;;\n (*) two\nesac; for i in 1 2; do three; done"),
            ["case", "one", "two", "three"]
        );
        assert_eq!(programs("f() { g; }\narr=(a b)\nif [[ $a < b && c ]]; then h \\\n -x; fi"), ["g", "[[", "h"]);
        assert_eq!(programs("cat <<EOF | tee f\n$(date)\nEOF"), ["cat", "tee", "date"]);
    }

    #[test]
    fn conditions_and_outputs_are_tracked() {
        let arena = Bump::new();
        let script = Parser::new(&arena).parse("if a; then b; fi\nc || d\n{ e; f 2>&1 | g; } >> \"$OUT\"\nh");
        let flags: Vec<_> = script.commands.iter().map(|c| (c.is_tested, c.is_conditional)).collect();
        assert_eq!(flags[..4], [(true, false), (false, true), (true, false), (false, true)]);
        let outputs: Vec<_> = script.commands[4..].iter().map(|c| c.output.map(|word| word.text)).collect();
        assert_eq!(outputs, [Some("$OUT"), None, Some("$OUT"), None]);
        assert_eq!(script.piped_into(&script.commands[5]).map(|c| c.program), Some("g"));
    }

    #[test]
    fn deep_nesting_is_given_up_on() {
        assert!(!Parser::new(&Bump::new()).parse(&"$(".repeat(100_000)).is_understood);
    }
}
