//! The loader against two other YAML libraries, on seeded random documents in every style.

use bumpalo::Bump;
use fastrand::Rng;
use saphyr::LoadableYamlNode;
use serde_json::{Value, json};
use wflint::source::{Source, Span};
use wflint::yaml::{self, Data, Kind, Node};

const WORDS: [&str; 8] = ["run", "ubuntu-latest", "naïve", "夜間", "😀x", "a/b@v1", "x#y", "$HOME"];
const TYPED: [&str; 8] = ["true", "False", "null", "~", "12", "-3", "1.5", "0x1F"];

struct Writer {
    random: Rng,
    anchors: usize,
}

impl Writer {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    /// Words, each pair joined by one of `joints`, in which a line break is followed by `indent` spaces.
    fn words(&mut self, joints: &[&'static str], indent: usize) -> String {
        let mut text = self.pick(&WORDS).to_owned();
        for _ in 0..self.random.usize(..4) {
            text += &self.pick(joints).replace('\n', &format!("\n{}", " ".repeat(indent)));
            text += self.pick(&WORDS);
        }
        text
    }

    fn inline(&mut self, depth: usize, indent: usize) -> String {
        let items = 0..self.random.usize(..4);
        match self.random.usize(..if depth == 0 { 5 } else { 7 }) {
            0 => self.pick(&TYPED).to_owned(),
            1 => self.words(&[" ", "\n", "\n\n"], indent),
            2 => format!("'{}'", self.words(&[" ", "''", ": ", " # ", "\\", "\n", "\n\n"], indent)),
            3 => format!(
                "\"{}\"",
                self.words(&[" ", "\\n", "\\t", "\\\"", "\\u00e9", "\\x41", "\n", "\\\n", "\\\n\\ "], indent)
            ),
            4 if self.anchors > 0 => format!("*a{}", self.random.usize(..self.anchors)),
            4 => self.pick(&WORDS).to_owned(),
            5 => format!("[{}]", Vec::from_iter(items.map(|_| self.inline(depth - 1, indent))).join(", ")),
            _ => format!(
                "{{{}}}",
                Vec::from_iter(items.map(|key| format!("k{key}: {}", self.inline(depth - 1, indent)))).join(", ")
            ),
        }
    }

    /// What follows `key:` or `-`, to the end of its last line.
    fn value(&mut self, depth: usize, outer: usize) -> String {
        let indent = outer + self.random.usize(2..5);
        match self.random.usize(..if depth == 0 { 3 } else { 6 }) {
            0 => format!(" {}{}\n", self.inline(2, indent), self.pick(&["", "", "  ", " # note: é"])),
            1 => {
                let header = self.pick(&["|", "|-", "|+", ">", ">-", "| # note"]);
                format!(" {header}\n{:indent$}{}\n", "", self.words(&[" ", "\n", "\n\n", "\n  ", " # ", "\t"], indent))
            }
            2 => {
                self.anchors += 1;
                format!(" &a{} {}\n", self.anchors - 1, self.pick(&WORDS))
            }
            kind => format!("\n{}", self.block(kind > 3, depth - 1, indent)),
        }
    }

    fn block(&mut self, is_mapping: bool, depth: usize, indent: usize) -> String {
        let lines = (0..self.random.usize(1..4)).map(|index| {
            let head =
                if is_mapping { format!("{0}k{index}{0}:", self.pick(&["", "", "'", "\""])) } else { "-".into() };
            format!("{:indent$}{head}{}", "", self.value(depth, indent))
        });
        lines.collect()
    }
}

fn documents() -> impl Iterator<Item = String> {
    (0..1500).map(|seed| {
        let text = Writer { random: Rng::with_seed(seed), anchors: 0 }.block(true, 3, 0);
        if seed % 4 == 0 { text.replace('\n', "\r\n") } else { text }
    })
}

fn ours(node: &Node) -> Value {
    match (node.data, node.kind()) {
        (Data::Sequence { items, .. }, _) => items.iter().map(ours).collect(),
        (Data::Mapping { entries, .. }, _) => entries.iter().map(|entry| (entry.name(), ours(&entry.value))).collect(),
        (_, Some(Kind::Null)) => Value::Null,
        (_, Some(Kind::Bool)) => json!(node.as_bool()),
        (_, Some(Kind::Number)) => json!(node.as_number()),
        _ => json!(node.text()),
    }
}

fn of_serde(value: &serde_yaml::Value) -> Value {
    match value {
        serde_yaml::Value::Sequence(items) => items.iter().map(of_serde).collect(),
        serde_yaml::Value::Mapping(entries) => {
            entries.iter().map(|(key, value)| (key.as_str().unwrap(), of_serde(value))).collect()
        }
        serde_yaml::Value::Number(number) => json!(number.as_f64()),
        scalar => json!(scalar),
    }
}

fn of_saphyr(value: &saphyr::Yaml) -> Value {
    use saphyr::{Scalar, Yaml};
    match value {
        Yaml::Sequence(items) => items.iter().map(of_saphyr).collect(),
        Yaml::Mapping(entries) => {
            entries.iter().map(|(key, value)| (key.as_str().unwrap(), of_saphyr(value))).collect()
        }
        Yaml::Value(Scalar::Null) => Value::Null,
        Yaml::Value(Scalar::Boolean(value)) => json!(value),
        Yaml::Value(Scalar::Integer(number)) => json!(*number as f64),
        Yaml::Value(Scalar::FloatingPoint(number)) => json!(number.0),
        other => json!(other.as_str().unwrap()),
    }
}

fn with_root(text: &str, check: impl FnOnce(&Node)) {
    let (source, arena) = (Source::new("a.yml", text), Bump::new());
    let document = yaml::load(&source, &arena, &|_, _| 0);
    assert!(document.problems.is_empty(), "{text}\n{:?}", document.problems);
    check(document.root.unwrap());
}

#[test]
fn the_data_is_what_other_libraries_read() {
    for text in documents() {
        with_root(&text, |root| {
            assert_eq!(ours(root), of_serde(&serde_yaml::from_str(&text).unwrap()), "{text}");
            assert_eq!(ours(root), of_saphyr(&saphyr::Yaml::load_from_str(&text).unwrap()[0]), "{text}");
        });
    }
}

fn assert_words_map_back(text: &str, node: &Node) -> usize {
    let value = node.text().unwrap_or_default();
    let mut last_end = 0;
    let mut words = Vec::from_iter(WORDS.iter().flat_map(|word| value.match_indices(word)));
    words.sort_unstable();
    for (at, word) in &words {
        let span = node.span_of(Span::new(*at, at + word.len()));
        assert_eq!(&text[span.range()], *word, "{text}");
        assert!(node.span.contains(span) && span.start() >= last_end, "{text}");
        last_end = span.end();
    }
    let children = node.entries().iter().map(|entry| &entry.value).chain(node.items());
    words.len() + children.map(|child| assert_words_map_back(text, child)).sum::<usize>()
}

#[test]
fn every_word_of_a_value_maps_back_to_its_place() {
    let mut words = 0;
    documents().for_each(|text| with_root(&text, |root| words += assert_words_map_back(&text, root)));
    assert!(words > 10_000);
}
