use strum::VariantArray;

use super::describe_feature;
use crate::pack::{Edition, Pack};

#[test]
fn every_built_in_feature_and_spell_says_something() {
    let pack = Pack::built_in();
    for &edition in Edition::VARIANTS {
        for (id, feature) in pack.features(edition).iter().chain(pack.spells(edition).iter()) {
            let text = describe_feature(&pack, id, feature, None);
            assert!(text.ends_with(['.', '!', '?']) && !text.contains("  ") && !text.contains(": ."), "{id}: {text}");
        }
    }
}
