//! What runs when, and how the real runs went.
