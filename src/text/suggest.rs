//! "Did you mean": the valid spelling nearest to a slip.

/// More candidates than this are not searched, so that many slips among many names stay linear.
pub const MAX_CANDIDATES: usize = 700;
const MAX_LENGTH: usize = 100;

/// The candidate that `written` most likely meant, if one is close.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut candidates = candidates.into_iter();
    if candidates.size_hint().0 > MAX_CANDIDATES {
        return None;
    }
    let written = fold(written);
    let close = candidates.by_ref().take(MAX_CANDIDATES).filter_map(|name| Some((distance(&written, name)?, name)));
    close.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

pub fn is_near(written: &str, candidate: &str) -> bool {
    distance(&fold(written), candidate).is_some()
}

/// Case and separators are the commonest slips, so they cost nothing.
fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len().min(MAX_LENGTH));
    folded.extend(name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).take(MAX_LENGTH));
    folded
}

fn distance(written: &str, candidate: &str) -> Option<usize> {
    let candidate = fold(candidate);
    let allowed = match written.len().max(candidate.len()) {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    if written.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(written, &candidate)).filter(|&distance| distance <= allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_leaves_other_words() {
        let keys = ["runs-on", "steps", "timeout-minutes", "if", "id"];
        assert_eq!(nearest("runsOn", keys), Some("runs-on"));
        assert_eq!(nearest("stpes", keys), Some("steps"));
        assert_eq!(nearest("timeout_minute", keys), Some("timeout-minutes"));
        assert_eq!(nearest("in", keys), None);
        assert_eq!(nearest("script", keys), None);
    }
}
