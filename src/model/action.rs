//! An `action.yml`.

use super::file::Builder;
use super::{Inputs, Pairs, Section, Steps, Text};

#[derive(Debug)]
pub struct Action<'a> {
    pub root: Section<'a>,
    pub inputs: Inputs<'a>,
    pub outputs: Pairs<'a>,
    /// `runs.using`
    pub runtime: Option<Text<'a>>,
    pub steps: Steps<'a>,
}

impl<'a> Action<'a> {
    pub(super) fn read(root: Section<'a>, builder: &Builder<'a, '_>) -> Self {
        let runs = root.get("runs");
        Self {
            root,
            inputs: Inputs::read(root.get("inputs"), builder.arena),
            outputs: root.pairs("outputs", builder.arena),
            runtime: runs.and_then(|runs| runs.text("using")),
            steps: Steps::read(runs.and_then(|runs| runs.get("steps")), None, builder),
        }
    }

    pub fn runs_with(&self, runtime: &str) -> bool {
        self.runtime.is_some_and(|using| using.is(runtime))
    }
}
