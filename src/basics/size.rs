//! A creature's size, and the weight of its armor.

use crate::word::words;

words! {
    #[derive(Default)]
    pub enum Size { Tiny, Small, #[default] Medium, Large, Huge, Gargantuan }
}

words! {
    #[derive(Default)]
    pub enum Armor { #[default] None, Light, Medium, Heavy }
}
