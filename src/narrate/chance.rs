//! A chance, as it is shown.

/// `42%`, `3.9%` or `0.04%`. Only what is impossible is 0%, and only what is certain is 100%.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        ..=0.0 => "0%".into(),
        ..0.01 => "<0.01%".into(),
        hundredths @ ..0.095 => format!("{hundredths:.2}%"),
        hundredths @ (..9.95 | 99.0..99.9) => format!("{hundredths:.1}%"),
        hundredths @ ..99.0 => format!("{hundredths:.0}%"),
        ..100.0 => ">99.9%".into(),
        _ => "100%".into(),
    }
}
