//! What `--fix` would change, as a patch.

use std::borrow::Cow;

use similar::TextDiff;

use super::{Reporter, Totals, safe};
use crate::engine::FileReport;
use crate::source::BOM;

#[derive(Default)]
pub struct Diff {
    has_masked: bool,
}

impl Reporter for Diff {
    fn file(&mut self, report: &FileReport, out: &mut String) {
        let Some((original, _)) = &report.fixed else { return };
        let path = safe::line(&report.path);
        let diff = TextDiff::from_lines(original.text(), report.source.text());
        for line in
            diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string().split_inclusive('\n')
        {
            // Line endings and a BOM must stay for the patch to apply.
            let text = line.trim_end_matches(['\r', '\n']);
            let (mark, text) = text.split_at(if text.get(1..).is_some_and(|rest| rest.starts_with(BOM)) {
                1 + BOM.len_utf8()
            } else {
                0
            });
            let shown = safe::line(text);
            self.has_masked |= matches!(shown, Cow::Owned(_));
            out.extend([mark, &shown, &line[mark.len() + text.len()..]]);
        }
    }

    fn finish(&mut self, _: &Totals, out: &mut String) {
        if self.has_masked {
            out.push_str("Control characters or runner commands are masked above, so this does not apply as a patch; use --fix.\n");
        }
    }
}
