//! The game clock in words.

use itertools::Itertools;

use crate::rules::Scene;
use crate::word::counted;

const DAY: i64 = 86_400;

/// The day, counted from 1, and `14:20`.
fn day_and_time(scene: &Scene, at: u64) -> (i64, String) {
    let moment = scene.began.saturating_add_unsigned(at);
    let seconds = moment.rem_euclid(DAY);
    (moment.div_euclid(DAY) + 1, format!("{:02}:{:02}", seconds / 3_600, seconds / 60 % 60))
}

/// `day 2, 14:20`.
pub fn date(scene: &Scene, at: u64) -> String {
    let (day, time) = day_and_time(scene, at);
    format!("day {day}, {time}")
}

/// `14:20`, with the day if that is not today.
pub fn time_of_day(scene: &Scene, at: u64) -> String {
    let ((day, time), (today, _)) = (day_and_time(scene, at), day_and_time(scene, scene.clock));
    if day == today { time } else { format!("{time} on day {day}") }
}

/// `1 hour 5 minutes`: the two largest units.
pub fn span(seconds: u64) -> String {
    let seconds = i64::try_from(seconds).unwrap_or(i64::MAX);
    let units = [
        (seconds / DAY, "day"),
        (seconds / 3_600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let largest = units.into_iter().skip_while(|&(count, _)| count == 0).take(2);
    let text = largest.filter(|&(count, _)| count > 0).map(|(count, unit)| counted(count, unit)).join(" ");
    if text.is_empty() { "no time".into() } else { text }
}
