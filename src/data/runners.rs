//! GitHub's hosted runners: labels, retirement dates and prices.
//!
//! Source: the README and announcements of actions/runner-images, and GitHub's billing pages, as of 2027-01-02.

use jiff::civil::{Date, date};

use super::{Words, word_list};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Windows,
    MacOs,
}

impl Os {
    /// As `runner.os` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Os::Linux => "Linux",
            Os::Windows => "Windows",
            Os::MacOs => "macOS",
        }
    }

    /// The system that a label's words give away, hosted or not.
    pub fn of_label(label: &str) -> Option<Os> {
        crate::text::words(label).find_map(|word| {
            let systems = [
                (word_list!("ubuntu linux debian"), Os::Linux),
                (word_list!("windows win"), Os::Windows),
                (word_list!("macos mac osx xcode"), Os::MacOs),
            ];
            systems.into_iter().find(|(words, _)| words.has_ignoring_case(word)).map(|(_, os)| os)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retirement {
    NotAnnounced,
    On(Date),
    /// Long gone; the day is not on record.
    Gone,
}

#[derive(Debug, PartialEq)]
pub struct Image {
    pub labels: Words,
    /// US dollars a minute in a private repository.
    pub price: f64,
    pub retirement: Retirement,
    /// The label to move to.
    pub successor: &'static str,
}

const fn current(labels: &'static str, price: f64) -> Image {
    Image { labels: Words::new(labels), price, retirement: Retirement::NotAnnounced, successor: "" }
}

const fn retiring(labels: &'static str, price: f64, retirement: Retirement, successor: &'static str) -> Image {
    Image { labels: Words::new(labels), price, retirement, successor }
}

const LINUX: f64 = 0.006;
const LINUX_ARM: f64 = 0.005;
const WINDOWS: f64 = 0.010;
const MACOS: f64 = 0.062;
const MACOS_LARGE: f64 = 0.077;

pub static IMAGES: [Image; 17] = [
    current("ubuntu-latest ubuntu-24.04 ubuntu-26.04", LINUX),
    current(
        "windows-latest windows-2025 windows-2025-vs2026 windows-2022 windows-11-arm windows-11-vs2026-arm",
        WINDOWS,
    ),
    current("macos-latest macos-26 macos-15 macos-26-intel macos-15-intel xcode-27", MACOS),
    current("ubuntu-24.04-arm ubuntu-26.04-arm", LINUX_ARM),
    current(SLIM, 0.002),
    current(
        "macos-latest-large macos-latest-xlarge macos-26-large macos-26-xlarge macos-15-large macos-15-xlarge xcode-27-xlarge",
        MACOS_LARGE,
    ),
    retiring("ubuntu-22.04", LINUX, Retirement::On(date(2027, 4, 17)), "ubuntu-24.04"),
    retiring("ubuntu-22.04-arm", LINUX_ARM, Retirement::On(date(2027, 4, 17)), "ubuntu-24.04-arm"),
    retiring("macos-14 macos-14-large macos-14-xlarge", MACOS, Retirement::On(date(2026, 11, 2)), "macos-15"),
    retiring(
        "macos-13 macos-13-large macos-13-xlarge macos-13-xl",
        MACOS,
        Retirement::On(date(2025, 12, 4)),
        "macos-15-intel",
    ),
    retiring("windows-2019", WINDOWS, Retirement::On(date(2025, 6, 30)), "windows-2022"),
    retiring("ubuntu-20.04", LINUX, Retirement::On(date(2025, 4, 15)), "ubuntu-24.04"),
    retiring("macos-12 macos-12-large macos-12-xl", MACOS, Retirement::On(date(2024, 12, 3)), "macos-15-intel"),
    retiring("macos-11 macos-11.0", MACOS, Retirement::On(date(2024, 6, 28)), "macos-15-intel"),
    retiring("ubuntu-18.04 ubuntu-16.04", LINUX, Retirement::Gone, "ubuntu-24.04"),
    retiring("macos-10.15", MACOS, Retirement::Gone, "macos-15-intel"),
    retiring("windows-2016", WINDOWS, Retirement::Gone, "windows-2022"),
];

pub const SLIM: &str = "ubuntu-slim";
/// The longest that a job may run, in minutes; a hosted job's limit is also every job's default timeout.
pub const HOSTED_LIMIT: u32 = 360;
pub const SLIM_LIMIT: u32 = 15;
pub const SELF_HOSTED_LIMIT: u32 = 5 * 24 * 60;

/// The labels that every self-hosted runner can have.
pub const SELF_HOSTED_LABELS: Words = Words::new("self-hosted linux windows macos x64 arm arm64");

pub fn hosted(label: &str) -> Option<&'static Image> {
    IMAGES.iter().find(|image| image.labels.has_ignoring_case(label))
}

/// Labels with no retirement in sight.
pub fn current_labels() -> impl Iterator<Item = &'static str> {
    IMAGES.iter().filter(|image| image.retirement == Retirement::NotAnnounced).flat_map(|image| image.labels.iter())
}
