//! The version of a pack's file, and the keys that are about the file itself.

/// The version of the format that this release writes. It reads every earlier one.
pub(super) const FORMAT: i64 = 1;
/// What `extends` calls the built-in pack.
pub(super) const BUILT_IN_ID: &str = "critical-injuries";
/// Keys that are about the file, and no part of the pack.
pub(super) const OWN_KEYS: [&str; 4] = ["format", "extends", "replace", "options"];
/// What `replace` can name.
pub(super) const SECTIONS: [&str; 9] =
    ["table", "damage-types", "injuries", "feats", "conditions", "features", "spells", "classes", "species"];
