//! What a run adds up to.

use crate::diagnostic::{Applicability, Severity};
use crate::engine::FileReport;
use crate::text::phrase::{count, list};

#[derive(Default)]
pub struct Totals {
    pub files: usize,
    by_severity: [usize; 3],
    by_applicability: [usize; 2],
    pub baselined: usize,
    pub fixed: usize,
    pub fixed_files: usize,
}

impl Totals {
    pub fn add(&mut self, report: &FileReport) {
        self.files += usize::from(report.is_whole);
        self.baselined += report.baselined;
        if let Some((_, count)) = report.fixed {
            (self.fixed, self.fixed_files) = (self.fixed + count, self.fixed_files + 1);
        }
        for finding in &report.findings {
            self.by_severity[finding.severity as usize] += 1;
            finding.fix.iter().for_each(|fix| self.by_applicability[fix.applicability as usize] += 1);
        }
    }

    pub fn at_least(&self, severity: Severity) -> usize {
        self.by_severity[severity as usize..].iter().sum()
    }

    pub fn fixable(&self, applicability: Applicability) -> usize {
        self.by_applicability[applicability as usize]
    }

    /// "1 error and 2 notes in 3 files."
    pub fn headline(&self) -> String {
        let counts = Severity::WORST_FIRST.into_iter().map(|severity| (self.by_severity[severity as usize], severity));
        let found = list(
            counts.filter(|(number, _)| *number > 0).map(|(number, severity)| count(number, severity.name())),
            "and",
        );
        let hidden =
            if self.baselined > 0 { format!("; the baseline hides {} more", self.baselined) } else { String::new() };
        format!("{} in {}{hidden}.", if found.is_empty() { "No findings" } else { &found }, count(self.files, "file"))
    }

    /// "Fixed 3 findings in 2 files."
    pub fn fixed_line(&self, verb: &str) -> String {
        format!("{verb} {} in {}.", count(self.fixed, "finding"), count(self.fixed_files, "file"))
    }
}
