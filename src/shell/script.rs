//! What the reader finds. Every range is a range of the script.

use crate::source::Span;
use crate::text::split_at_byte;

#[derive(Clone, Copy, Debug, Default)]
pub struct Script<'a> {
    pub text: &'a str,
    /// In the order in which they finish: a substitution comes before the command that holds it.
    pub commands: &'a [Command<'a>],
    /// Each `$NAME` and `${{ }}`, in written order.
    pub expansions: &'a [Expansion<'a>],
    pub is_understood: bool,
}

/// How a command is joined to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    End,
    And,
    Or,
    Pipe,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Command<'a> {
    /// Its place among the script's commands.
    pub index: usize,
    pub range: Span,
    /// The program's name without its folder, past `sudo`, `env` and their like; empty for a bare assignment.
    pub program: &'a str,
    pub arguments: &'a [Word<'a>],
    /// Everything before the arguments: assignments, wrappers and the program as written.
    pub prefix: &'a [Word<'a>],
    /// The file that its standard output goes to, its own or its group's.
    pub output: Option<&'a Word<'a>>,
    /// The body of its here-document or here-string.
    pub input: Option<Span>,
    pub joint: Joint,
    /// Its failure does not end the script: it is an `if` or `while` test, negated, or left of `&&` or `||`.
    pub is_tested: bool,
    /// It runs only in some branch, loop or function, or right of `&&` or `||`.
    pub is_conditional: bool,
    pub(super) pipes_to: Option<u32>,
    /// The command in whose `$( )` it stands.
    pub(super) parent: Option<u32>,
    pub is_substituted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub range: Span,
    /// Without its quotes; expansions stay as written.
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Double,
    Single,
    /// In a here-document that expands variables.
    Document,
    /// In a comment, a quoted here-document or other text that the shell does not expand.
    Inert,
}

#[derive(Clone, Copy, Debug)]
pub struct Expansion<'a> {
    pub range: Span,
    /// `None` for a `${{ }}`.
    pub variable: Option<&'a str>,
    pub quoting: Quoting,
}

impl<'a> Script<'a> {
    pub fn piped_into(&self, command: &Command) -> Option<&'a Command<'a>> {
        self.commands.get(command.pipes_to? as usize)
    }

    /// The command and all those that its output passes through.
    pub fn pipeline(&self, command: &'a Command<'a>) -> impl Iterator<Item = &'a Command<'a>> {
        std::iter::successors(Some(command), |command| self.piped_into(command))
    }

    /// The command and those after it, less any that nest in them.
    pub fn following(&self, command: &Command) -> impl Iterator<Item = &'a Command<'a>> + use<'a> {
        let is_substituted = command.is_substituted;
        self.commands[command.index..].iter().filter(move |later| later.is_substituted == is_substituted)
    }

    pub fn parent(&self, command: &Command) -> Option<&'a Command<'a>> {
        self.commands.get(command.parent? as usize)
    }

    pub fn expansions_in(&self, range: Span) -> &'a [Expansion<'a>] {
        let index_at = |offset| self.expansions.partition_point(|expansion| expansion.range.start() < offset);
        &self.expansions[index_at(range.start())..index_at(range.end())]
    }

    /// The expansions in a command's words and in its here-document.
    pub fn expansions_of(&self, command: &Command) -> impl Iterator<Item = &'a Expansion<'a>> + use<'a> {
        let input = command.input.filter(|input| !command.range.contains(*input)).unwrap_or_default();
        self.expansions_in(command.range).iter().chain(self.expansions_in(input))
    }
}

impl<'a> Command<'a> {
    pub fn texts(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.arguments.iter().map(|word| word.text)
    }

    /// Whether an argument is one of `options`, alone or with `=value`.
    pub fn has_option(&self, options: &[&str]) -> bool {
        self.texts().any(|text| options.contains(&split_at_byte(text, b'=').map_or(text, |(option, _)| option)))
    }

    /// The variables that it sets, with each whole `NAME=value` word.
    pub fn assignments(&self) -> impl Iterator<Item = (&'a str, &'a Word<'a>)> + use<'a> {
        let declares = matches!(self.program, "export" | "local" | "declare" | "readonly");
        let words = self.prefix.iter().chain(if declares { self.arguments } else { &[] });
        words.filter_map(|word| word.assigned_name().map(|name| (name, word)))
    }

    /// From the program's name to its argument at `last`, or to its last one.
    pub fn head(&self, last: usize) -> Span {
        let program = self.prefix.last().map_or(self.range, |word| word.range);
        self.arguments.get(last).or(self.arguments.last()).map_or(program, |word| program.to(word.range))
    }
}

impl<'a> Word<'a> {
    pub fn assigned_name(&self) -> Option<&'a str> {
        let length = name_length(self.text);
        let rest = &self.text[length..];
        (length > 0 && (rest.starts_with('=') || rest.starts_with("+="))).then(|| &self.text[..length])
    }

    /// Whether the word is just `$NAME` or `${NAME}`.
    pub fn is_variable(&self, name: &str) -> bool {
        self.text.strip_prefix('$').is_some_and(|rest| rest.trim_start_matches('{').trim_end_matches('}') == name)
    }

    pub fn is_dynamic(&self) -> bool {
        self.text.contains(['$', '`'])
    }
}

/// The length of the variable name with which `text` starts.
pub(super) fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
