//! The formats of `schedule` and `history`.
