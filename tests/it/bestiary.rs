//! What rides on the attacks of built-in monsters.

use serde_json::{Value, json};

use crate::common::replies;

/// Ada as each `show Ada` of the script finds her.
fn ada(script: &str) -> Vec<Value> {
    let home = tempfile::tempdir().unwrap();
    let replies = replies(home.path(), &[], &format!("add Ada level=10 con=14 hp=100 ac=10\n{script}"));
    assert!(replies.iter().all(|reply| reply["ok"] == true), "{replies:?}");
    replies.iter().filter_map(|reply| reply.get("creature")).filter(|it| it["name"] == "Ada").cloned().collect()
}

#[test]
fn a_vampires_bite_lowers_the_maximum_by_its_necrotic_damage_alone() {
    let seen = ada("add vampire spawn\nattack vampire Ada bite @ attack=10 damage=2,3,4\nshow Ada");
    assert_eq!((&seen[0]["hp"], &seen[0]["max_hp"]), (&json!(88), &json!(93)));
}

#[test]
fn a_ghouls_paralysis_lasts_through_the_targets_turn_in_the_next_round() {
    let seen = ada("option edition 2024\nadd ghoul\nfight Ada=20 Ghoul=5\nnext\n\
        attack ghoul Ada claw @ attack=10 damage=1 save=2\nnext\nshow Ada\nnext\nshow Ada");
    assert_eq!((&seen[0]["conditions"], &seen[1]["conditions"]), (&json!(["paralyzed", "incapacitated"]), &json!([])));
}

#[test]
fn poison_on_a_hit_ends_as_the_attackers_next_turn_starts() {
    let seen = ada("option edition 2024\nadd giant centipede\nfight Ada=20 giant=5\nnext\n\
        attack giant Ada bite @ attack=10 damage=1\nnext\nshow Ada\nnext\nshow Ada");
    assert_eq!((&seen[0]["conditions"], &seen[1]["conditions"]), (&json!(["poisoned"]), &json!([])));
}
