//! Ways in which an outsider gets code run or secrets out.

mod env_file_injection;
mod excessive_permissions;
mod hardcoded_credentials;
mod secret_exposure;
mod spoofable_guard;
mod template_injection;
mod unpinned_action;
mod untrusted_checkout;

use crate::rule::Rule;

pub(super) static RULES: &[&Rule] = &[
    &template_injection::RULE,
    &untrusted_checkout::RULE,
    &env_file_injection::RULE,
    &spoofable_guard::RULE,
    &secret_exposure::RULE,
    &hardcoded_credentials::RULE,
    &excessive_permissions::RULE,
    &unpinned_action::RULE,
];
