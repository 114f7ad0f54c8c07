//! A report as tables with bars, which the terminal and the browser each draw in their own way.

use itertools::Itertools;

use super::report::{Count, Difference, Estimate, Report};
use crate::word::{Id, capital, counted, thousands};

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    /// How to read it.
    pub note: String,
    pub head: Vec<String>,
    pub rows: Vec<Row>,
    /// Each row's, if the rows are kinds of injury.
    pub injuries: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub cells: Vec<String>,
    /// From 0 to 1: its bar, then the baseline's if it has one.
    pub bars: Vec<f64>,
}

/// Nothing that happened is shown as 0%, and nothing that failed to as 100%.
fn percent(chance: f64) -> String {
    match chance {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        ..0.0001 => "<0.01%".into(),
        0.9995.. => ">99.9%".into(),
        ..0.01 => format!("{:.2}%", chance * 100.0),
        _ => format!("{:.1}%", chance * 100.0),
    }
}

/// With two decimals, and no sign on nothing.
fn signed(number: f64) -> String {
    if number.abs() < 0.005 { "0.00".into() } else { format!("{number:+.2}") }
}

fn estimate(estimate: Estimate, scale: f64) -> String {
    format!("{} ±{:.2}", signed(estimate.mean * scale), (estimate.high - estimate.mean) * scale)
}

impl Estimate {
    /// A difference of two chances, such as `+1.20 ±0.35`.
    pub fn in_points(self) -> String {
        estimate(self, 100.0)
    }
}

fn chart(title: &str, note: &str, head: &[&str], rows: impl IntoIterator<Item = Row>) -> Chart {
    let head = head.iter().map(|&title| title.into()).collect();
    Chart { title: title.into(), note: note.into(), head, rows: rows.into_iter().collect(), injuries: Vec::new() }
}

/// A chance or a mean under both sets of rules.
struct Compared {
    label: String,
    own: f64,
    baseline: Option<(f64, Difference)>,
}

impl Compared {
    fn row(self, is_chance: bool) -> Row {
        let (scale, show): (_, fn(f64) -> String) =
            if is_chance { (100.0, percent) } else { (1.0, |it| format!("{it:.2}")) };
        let (mut cells, mut bars) = (vec![self.label, show(self.own)], vec![self.own]);
        if let Some((baseline, Difference { whole, from_injuries, from_death_saves })) = self.baseline {
            let parts = [Some(whole), from_injuries, from_death_saves].into_iter().flatten();
            cells.extend([show(baseline)].into_iter().chain(parts.map(|part| estimate(part, scale))));
            bars.push(baseline);
        }
        Row { cells, bars: if is_chance { bars } else { Vec::new() } }
    }
}

impl Report {
    /// The answer in a sentence or two.
    pub fn headline(&self) -> String {
        let (injured, died) = (percent(self.party.injured), percent(self.party.died));
        let own = format!("Someone is injured in {injured} of runs, and someone dies in {died}.");
        let (Some(baseline), Some(difference)) = (&self.baseline, &self.difference) else { return own };
        let Estimate { mean, low, high } = difference.party.died.whole;
        let verdict = match () {
            () if low > 0.0 => "these rules are deadlier",
            () if high < 0.0 => "these rules are less deadly",
            () => "these runs cannot tell the two apart",
        };
        let [mean, low, high] = [mean, low, high].map(|points| signed(points * 100.0));
        let (rules, theirs) = (&baseline.rules, percent(baseline.party.died));
        format!(
            "{own} Under {rules} someone dies in {theirs}: {verdict} ({mean} points; 95% interval {low} to {high})."
        )
    }

    /// `10,000 runs and 20,000 fights under Critical Injuries, seed 7.`
    pub fn extent(&self) -> String {
        let many = |count: u64, noun| format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" });
        format!(
            "{} and {} under {}, seed {}.",
            many(self.runs, "run"),
            many(self.fights, "fight"),
            self.rules,
            self.seed
        )
    }

    /// Fights that were stopped and lines that were skipped, which bear on every figure.
    pub fn warnings(&self) -> Vec<String> {
        let stopped = (self.unfinished > 0).then(|| {
            let (count, limit) = (thousands(self.unfinished), counted(self.tactics.round_limit, "round"));
            format!("{count} of the fights could not end, and stopped at the limit of {limit}.")
        });
        let skipped = self.skipped.iter().map(|it| {
            let share = percent(it.runs as f64 / self.runs as f64);
            format!("Line {} ({}) was skipped in {share} of runs. In the first: {}", it.line, it.text, it.reason)
        });
        stopped.into_iter().chain(skipped).collect()
    }

    /// Each sheet that has something which no run uses, with a list of it.
    pub fn left_out(&self) -> Vec<(String, String)> {
        let lists = self.ignored.iter().map(|it| {
            let kinds =
                [("Traits", &it.traits), ("Features", &it.features), ("Spells", &it.spells), ("Actions", &it.actions)];
            let filled = kinds.into_iter().filter(|(_, names)| !names.is_empty());
            (it.creature.clone(), filled.map(|(kind, names)| format!("{kind}: {}.", names.join(", "))).join(" "))
        });
        lists.collect()
    }

    /// The first run of each sort that happened, in words.
    pub fn runs_to_replay(&self) -> Vec<(&'static str, u64)> {
        let it = &self.examples;
        let sorts = [("an injury", it.injury), ("a drop", it.drop), ("a death", it.death), ("a defeat", it.defeat)];
        sorts.into_iter().filter_map(|(sort, run)| Some((sort, run?))).collect()
    }

    /// What the baseline is called at the head of a column.
    pub fn baseline_name(&self) -> Option<&'static str> {
        self.difference.as_ref().map(|it| if it.party.died.from_injuries.is_some() { "Standard" } else { "Other" })
    }

    pub fn charts(&self) -> Vec<Chart> {
        let carried = self.carried.characters.iter().map(|it| Row {
            cells: vec![it.name.clone(), format!("{:.1}", it.hp), percent(it.injured)],
            bars: vec![it.injured],
        });
        let charts = [
            self.party_chart(),
            self.character_chart(),
            self.fight_chart(),
            counts("Injuries to the party", "Injury", &self.injuries.by_kind),
            counts("What triggered them", "Trigger", &self.injuries.by_trigger),
            counts("What dealt them", "Action", &self.injuries.by_action),
            self.used_chart(),
            self.round_chart(),
            chart("How they come out", "", &["Character", "Hit points", "Still injured"], carried),
            counts("Injuries carried out", "Injury", &self.carried.injuries),
        ];
        charts.into_iter().filter(|chart| !chart.rows.is_empty()).collect()
    }

    fn compared(&self, title: &str, note: &str, first: &str, rows: impl IntoIterator<Item = Row>) -> Chart {
        let name = self.baseline_name().unwrap_or_default();
        let head = [first, "These rules", name, "Difference", "From injuries", "From Con saves"];
        let mut chart = chart(title, note, &head, rows);
        chart.head.truncate(chart.rows.first().map_or(0, |row| row.cells.len()));
        chart
    }

    fn party_chart(&self) -> Chart {
        let twin = self.baseline.as_ref().zip(self.difference.as_ref()).map(|(it, gap)| (&it.party, &gap.party));
        macro_rules! row {
            ($label:literal, $field:ident) => {
                Compared {
                    label: $label.into(),
                    own: self.party.$field,
                    baseline: twin.map(|(baseline, difference)| (baseline.$field, difference.$field)),
                }
            };
        }
        let chances =
            [row!("An injury", injured), row!("A drop to 0", dropped), row!("A death", died), row!("A defeat", lost)];
        let rows = chances.into_iter().map(|it| it.row(true)).chain([row!("Rounds", rounds).row(false)]);
        let note = if twin.is_some() { "Differences are in percentage points, with their 95% intervals." } else { "" };
        self.compared("The party", note, "In a run", rows)
    }

    fn character_chart(&self) -> Chart {
        let rows = self.characters.iter().enumerate().flat_map(|(place, own)| {
            let twin = self.baseline.as_ref().zip(self.difference.as_ref());
            let twin = twin.map(|(it, gap)| (&it.characters[place], &gap.characters[place]));
            [
                ("is injured", own.injured, twin.map(|(it, gap)| (it.injured, gap.injured))),
                ("drops", own.dropped, twin.map(|(it, gap)| (it.dropped, gap.dropped))),
                ("dies", own.died, twin.map(|(it, gap)| (it.died, gap.died))),
            ]
            .map(|(verb, chance, baseline)| Compared {
                label: format!("{} {verb}", own.name),
                own: chance,
                baseline,
            })
        });
        self.compared("Each character", "", "In a run", rows.map(|it| it.row(true)))
    }

    fn fight_chart(&self) -> Chart {
        let rows = self.encounters.iter().map(|it| {
            let chances = [it.fought as f64 / self.runs.max(1) as f64, it.won, it.lost].map(percent);
            let means = [it.rounds, it.injuries_carried, it.dead].map(|mean| format!("{mean:.2}"));
            let grade = it.difficulty.as_ref().map(|it| capital(it.grade)).unwrap_or_default();
            Row {
                cells: [it.monsters.clone(), grade].into_iter().chain(chances).chain(means).collect(),
                bars: Vec::new(),
            }
        });
        let head = ["Against", "Difficulty", "Fought", "Won", "Lost", "Rounds", "Injuries after", "Dead after"];
        chart("Each fight", "", &head, rows)
    }

    fn used_chart(&self) -> Chart {
        let rows = self.used.iter().sorted_by_key(|it| &it.creature).map(|it| {
            let level = if it.level > 0 { it.level.to_string() } else { String::new() };
            let times = if it.per_run < 0.01 { "<0.01".into() } else { format!("{:.2}", it.per_run) };
            Row { cells: vec![format!("{}: {}", it.creature, it.name), level, times], bars: Vec::new() }
        });
        chart("Spells and features used", "", &["Used", "Level", "Times a run"], rows)
    }

    fn round_chart(&self) -> Chart {
        const ROWS: usize = 12;
        // The rare long fights share the last row, so that they do not squeeze the rest.
        let mut left = self.rounds.iter().rev().scan(0.0, |left, share| Some(*left + share).inspect(|it| *left = *it));
        let end = self.rounds.len() - left.position(|left| left >= 0.002).unwrap_or(0);
        let first = self.rounds.iter().position(|&share| share > 0.0).unwrap_or(end);
        let width = (end - first).div_ceil(ROWS).max(1);
        let spans = (first..end).step_by(width).map(|from| match from + width {
            to if to >= end && to < self.rounds.len() => (format!("{} or more", from + 1), &self.rounds[from..]),
            to if to.min(end) == from + 1 => (to.min(end).to_string(), &self.rounds[from..=from]),
            to => (
                format!("{} to {}", from + 1, to.min(self.rounds.len())),
                &self.rounds[from..to.min(self.rounds.len())],
            ),
        });
        let shares = spans.map(|(label, shares)| (label, shares.iter().sum())).collect();
        chart("How long fights last", "", &["Rounds", "Fights"], scaled(shares, percent))
    }
}

/// Rows whose longest bar is full.
fn scaled(values: Vec<(String, f64)>, show: impl Fn(f64) -> String) -> Vec<Row> {
    let most = values.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
    values.into_iter().map(|(label, value)| Row { cells: vec![label, show(value)], bars: vec![value / most] }).collect()
}

fn counts(title: &str, what: &str, counts: &[Count]) -> Chart {
    let values = counts.iter().map(|count| (count.name.clone(), count.per_run * 100.0)).collect();
    let show = |value| if value < 0.01 { "<0.01".into() } else { format!("{value:.2}") };
    let injuries = counts.iter().filter_map(|count| count.injury).collect();
    Chart { injuries, ..chart(title, "", &[what, "In 100 runs"], scaled(values, show)) }
}
