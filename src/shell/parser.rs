//! The grammar: lists, pipelines and compound commands.

use bumpalo::Bump;

use super::script::{Command, Expansion, Joint, Script, Word};
use crate::source::Span;

const MAX_DEPTH: usize = 50;
/// Programs that run the rest of their line.
const WRAPPERS: [&str; 8] = ["sudo", "env", "time", "exec", "nohup", "nice", "timeout", "xvfb-run"];

/// A here-document whose body starts on the next line.
pub(super) struct Document<'a> {
    pub delimiter: &'a str,
    pub expands: bool,
    pub command: Option<usize>,
}

/// Reads one script after another with the same buffers.
pub struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) arena: &'a Bump,
    commands: Vec<Command<'a>>,
    pub(super) expansions: Vec<Expansion<'a>>,
    /// The words of the commands being read, innermost last.
    words: Vec<Word<'a>>,
    /// Where the quotes of the words being read stand, likewise.
    pub(super) quotes: Vec<usize>,
    documents: Vec<Document<'a>>,
    depth: usize,
    pub(super) in_backticks: bool,
    is_understood: bool,
}

#[derive(Default)]
struct Redirections<'a> {
    output: Option<&'a Word<'a>>,
    input: Option<Span>,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            text: "",
            at: 0,
            arena,
            commands: Vec::with_capacity(16),
            expansions: Vec::new(),
            words: Vec::with_capacity(32),
            quotes: Vec::new(),
            documents: Vec::new(),
            depth: 0,
            in_backticks: false,
            is_understood: true,
        }
    }

    pub fn parse(&mut self, text: &'a str) -> Script<'a> {
        (self.text, self.at, self.is_understood) = (text, 0, true);
        self.commands.clear();
        self.expansions.clear();
        self.documents.clear();
        self.list();
        if self.at < text.len() || !self.is_understood {
            return Script { text, ..Script::default() };
        }
        Script {
            text,
            commands: self.arena.alloc_slice_copy(&self.commands),
            expansions: self.arena.alloc_slice_copy(&self.expansions),
            is_understood: true,
        }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token.as_bytes());
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    pub(super) fn give_up(&mut self) {
        self.is_understood = false;
        self.at = self.text.len();
    }

    /// Runs `read` one level deeper, unless that is too deep.
    pub(super) fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.give_up()
        } else {
            read(self)
        }
        self.depth -= 1;
    }

    /// Reads the commands of a `$( )` or of backticks.
    pub(super) fn substitution(&mut self, closer: &str) {
        let was_in_backticks = std::mem::replace(&mut self.in_backticks, closer == "`");
        self.marking(|command| command.is_substituted = true, Self::list);
        self.in_backticks = was_in_backticks;
        self.expect(closer);
    }

    fn expect(&mut self, token: &str) {
        if !self.eat(token) {
            self.give_up();
        }
    }

    /// Runs `read`, then `mark` on each command that it found.
    fn marking(&mut self, mark: impl Fn(&mut Command<'a>), read: impl FnOnce(&mut Self)) {
        let first = self.commands.len();
        read(self);
        self.commands[first..].iter_mut().for_each(mark);
    }

    fn branch(&mut self) {
        self.marking(|command| command.is_conditional = true, Self::list);
    }

    fn test(&mut self) {
        self.marking(|command| command.is_tested = true, Self::list);
    }

    /// The lower-case word that comes next, if it stands alone as a keyword would.
    fn keyword(&self) -> &'a str {
        let rest = self.rest();
        let length = match rest {
            [b'{' | b'}' | b'!', ..] => 1,
            [b'[', b'[', ..] => 2,
            _ => rest.iter().take(9).take_while(|byte| byte.is_ascii_lowercase()).count(),
        };
        let stands_alone = rest
            .get(length)
            .is_none_or(|next| matches!(next, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'));
        if stands_alone { &self.text[self.at..self.at + length] } else { "" }
    }

    fn skip_lines(&mut self) {
        loop {
            self.skip_blanks();
            if !self.eat("\n") {
                return;
            }
            for document in std::mem::take(&mut self.documents) {
                let body = self.document_body(&document);
                if let Some(command) = document.command.and_then(|index| self.commands.get_mut(index)) {
                    command.input = Some(body);
                }
            }
        }
    }

    fn list(&mut self) {
        self.nested(|parser| {
            loop {
                parser.skip_lines();
                let is_closed = match parser.rest() {
                    [] | [b')', ..] | [b';', b';' | b'&', ..] => true,
                    [b'`', ..] => parser.in_backticks,
                    _ => matches!(parser.keyword(), "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}"),
                };
                if is_closed {
                    return;
                }
                let start = parser.at;
                parser.and_or();
                if matches!(parser.rest(), [b';' | b'&', rest @ ..] if !rest.starts_with(b";") && !rest.starts_with(b"&")) {
                    parser.at += 1;
                } else if parser.at == start {
                    return parser.give_up();
                }
            }
        });
    }

    fn and_or(&mut self) {
        let mut first = self.commands.len();
        self.pipeline();
        while let Some(joint) = [("&&", Joint::And), ("||", Joint::Or)].into_iter().find(|(token, _)| self.eat(token)) {
            self.commands[first..].iter_mut().for_each(|command| command.is_tested = true);
            if let Some(last) = self.commands[first..].last_mut() {
                last.joint = joint.1;
            }
            first = self.commands.len();
            self.skip_lines();
            self.marking(|command| command.is_conditional = true, Self::pipeline);
        }
    }

    fn pipeline(&mut self) {
        self.skip_blanks();
        let is_negated = self.rest().starts_with(b"!") && self.keyword() == "!" && self.eat("!");
        let start = self.commands.len();
        let mut left = start;
        self.command();
        while !self.rest().starts_with(b"||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            let right = self.commands.len();
            self.command();
            let target = (right..self.commands.len()).find(|&index| !self.commands[index].is_substituted);
            for command in self.commands[left..right].iter_mut().filter(|command| command.writes_to_its_group()) {
                (command.joint, command.pipes_to) = (Joint::Pipe, target.map(|index| index as u32));
            }
            left = right;
        }
        self.commands[start..].iter_mut().for_each(|command| command.is_tested |= is_negated);
    }

    fn command(&mut self) {
        self.skip_blanks();
        let first = self.commands.len();
        let keyword = self.keyword();
        match keyword {
            "if" | "while" | "until" | "for" | "select" | "case" | "{" | "function" => {
                self.at += keyword.len();
                self.compound(keyword);
            }
            _ if self.rest().starts_with(b"((") => self.skip_parentheses(),
            _ if self.eat("(") => {
                self.list();
                self.expect(")");
            }
            _ => return self.simple(keyword == "[["),
        }
        let mut redirections = Redirections::default();
        self.skip_blanks();
        while self.redirection(&mut redirections) {
            self.skip_blanks();
        }
        let writers = self.commands[first..].iter_mut().filter(|command| command.writes_to_its_group());
        writers.for_each(|command| command.output = redirections.output);
    }

    fn compound(&mut self, keyword: &str) {
        match keyword {
            "{" => {
                self.list();
                self.expect("}");
            }
            "if" => {
                self.test();
                while self.eat("then") || self.eat("else") {
                    self.branch();
                    if self.eat("elif") {
                        self.marking(|command| command.is_conditional = true, Self::test);
                    }
                }
                self.expect("fi");
            }
            "case" => self.case(),
            "function" => {
                self.skip_blanks();
                self.word();
                self.function_body();
            }
            _ => {
                if matches!(keyword, "while" | "until") {
                    self.test()
                } else {
                    self.loop_header()
                }
                self.expect("do");
                self.branch();
                self.expect("done");
            }
        }
    }

    fn loop_header(&mut self) {
        self.skip_blanks();
        if self.rest().starts_with(b"((") {
            self.skip_parentheses();
        }
        while self.word().is_some() {}
        self.eat(";");
        self.skip_lines();
    }

    fn case(&mut self) {
        let first = self.commands.len();
        let keyword = Word { range: Span::new(self.at - "case".len(), self.at), text: "case" };
        let subject = self.word();
        let words = subject.map_or(vec![keyword], |subject| vec![keyword, subject]);
        self.push_command(first, self.arena.alloc_slice_copy(&words), Redirections::default());
        self.skip_lines();
        self.expect("in");
        loop {
            self.skip_lines();
            if self.keyword() == "esac" || self.rest().is_empty() {
                return self.expect("esac");
            }
            self.eat("(");
            while self.word().is_some() || self.eat("|") {}
            self.expect(")");
            self.branch();
            [";;&", ";;", ";&"].iter().any(|terminator| self.eat(terminator));
        }
    }

    fn function_body(&mut self) {
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")");
        }
        self.skip_lines();
        self.nested(|parser| parser.marking(|command| command.is_conditional = true, Self::command));
    }

    fn simple(&mut self, mut in_double_brackets: bool) {
        let (first_command, first_word) = (self.commands.len(), self.words.len());
        let first_document = self.documents.len();
        let mut redirections = Redirections::default();
        loop {
            self.skip_blanks();
            if in_double_brackets && matches!(self.rest(), [b'&' | b'|' | b'(' | b')' | b'<' | b'>' | b'\n', ..]) {
                self.at += 1;
            } else if !self.redirection(&mut redirections) {
                let Some(word) = self.word() else { break };
                in_double_brackets &= word.text != "]]";
                self.words.push(word);
            }
        }
        let words = &*self.arena.alloc_slice_fill_iter(self.words.drain(first_word..));
        if words.len() == 1 && self.rest().starts_with(b"(") {
            return self.function_body();
        }
        let index = self.commands.len();
        self.documents
            .iter_mut()
            .skip(first_document)
            .for_each(|document| document.command = document.command.or(Some(index)));
        self.push_command(first_command, words, redirections);
    }

    fn push_command(&mut self, first_inner: usize, words: &'a [Word<'a>], redirections: Redirections<'a>) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let index = self.commands.len() as u32;
        self.commands[first_inner..].iter_mut().for_each(|inner| inner.parent = inner.parent.or(Some(index)));
        let program = program_index(words);
        let (prefix, arguments) = words.split_at(program.map_or(words.len(), |index| index + 1));
        self.commands.push(Command {
            index: index as usize,
            range: first.range.to(last.range),
            program: program.map_or("", |index| last_name(words[index].text)),
            arguments,
            prefix,
            output: redirections.output,
            input: redirections.input,
            ..Command::default()
        });
    }

    #[inline]
    fn redirection(&mut self, found: &mut Redirections<'a>) -> bool {
        let rest = self.rest();
        let descriptor = usize::from(matches!(rest, [b'0'..=b'9' | b'&', b'<' | b'>', ..]));
        if !matches!(rest[descriptor..], [b'<' | b'>', ..]) || matches!(rest[descriptor..], [_, b'(', ..]) {
            return false;
        }
        self.at += descriptor;
        self.redirect(descriptor == 0 || matches!(rest[0], b'1' | b'&'), found);
        true
    }

    fn redirect(&mut self, is_standard_output: bool, found: &mut Redirections<'a>) {
        let operator = ["<<<", "<<-", "<<", ">>", ">&", ">|", "<&", "<>", ">", "<"]
            .into_iter()
            .find(|operator| self.eat(operator));
        let Some(target) = self.word() else { return };
        match operator {
            Some("<<" | "<<-") => {
                let expands = target.text.len() == target.range.len();
                self.documents.push(Document { delimiter: target.text, expands, command: None });
            }
            Some("<<<") => found.input = Some(target.range),
            Some(">" | ">>" | ">|") if is_standard_output => found.output = Some(self.arena.alloc(target)),
            _ => {}
        }
    }
}

impl Command<'_> {
    fn writes_to_its_group(&self) -> bool {
        !self.is_substituted && self.output.is_none() && self.joint != Joint::Pipe
    }
}

fn last_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

fn program_index(words: &[Word]) -> Option<usize> {
    let mut is_wrapped = false;
    words.iter().position(|word| {
        let is_wrapper = WRAPPERS.contains(&word.text);
        let is_its_option = is_wrapped && word.text.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        is_wrapped |= is_wrapper;
        !is_wrapper && !is_its_option && word.assigned_name().is_none()
    })
}
