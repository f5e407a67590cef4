use crate::rule::prelude::*;

/// The engine reports it, since only the engine sees what each ignore silences.
pub static RULE: Rule = rule!("unused-ignore", Reliability, Warning, []);
