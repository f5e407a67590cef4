use crate::rule::prelude::*;

pub static RULE: Rule = rule!("yaml-syntax", Validity, Error, [OnFile(Findings::report_recorded)]);
