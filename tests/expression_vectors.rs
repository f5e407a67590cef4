//! The parser and the evaluator against the vectors of GitHub's `actions/languageservices`, which are not ours to ship:
//! `EXPRESSION_VECTORS=FOLDER cargo test --test expression_vectors -- --ignored`

use std::{env, fs};

use bumpalo::Bump;
use serde_json::{Map, Value as Json};
use wflint::expr::{Path, Scope, Template, Value, evaluate};

struct Contexts<'a>(Value<'a>);

impl<'a> Scope<'a> for Contexts<'a> {
    fn lookup(&self, path: Path<'a>) -> Value<'a> {
        self.0.clone().at(path.0.iter().map(|name| name.text))
    }
}

fn passes(vector: &Json) -> bool {
    let (arena, mut errors) = (Bump::new(), Vec::new());
    let text = vector["expr"].as_str().unwrap();
    let template = Template::parse(text, true, &arena, &mut errors);
    // Which contexts exist is the grammar's business, where GitHub makes it the parser's.
    let is_known = |path: Path| {
        vector["contexts"]
            .as_object()
            .is_some_and(|known| known.keys().any(|name| name.eq_ignore_ascii_case(path.context())))
    };
    let is_refused = !errors.is_empty() || !template.paths().all(is_known);
    let value =
        template.whole().map_or(Value::Null, |expr| evaluate(expr, &Contexts(vector["contexts"].clone().into())));
    match (vector["err"]["kind"].as_str(), &vector["result"]) {
        (Some("evaluation"), _) => !is_refused && !value.is_known(),
        (Some(_), _) => is_refused,
        _ if is_refused => false,
        // JSON has no way to write infinity or "not a number".
        (None, result) if result["kind"] == "Number" => {
            matches!(value, Value::Number(_)) && value.text() == Value::from(result["value"].clone()).text()
        }
        (None, result) => value.to_json() == Value::from(result["value"].clone()).to_json(),
    }
}

#[test]
#[ignore = "needs GitHub's vectors"]
fn every_vector_passes() {
    let (mut count, mut failures) = (0, Vec::new());
    let paths = fs::read_dir(env::var("EXPRESSION_VECTORS").unwrap()).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension() == Some("json".as_ref())) {
        let groups: Map<String, Json> = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
        for vector in groups.values().flat_map(|group| group.as_array().unwrap()) {
            count += 1;
            failures.extend((!passes(vector)).then(|| vector.to_string()));
        }
    }
    println!("{} of {count} vectors pass", count - failures.len());
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}
