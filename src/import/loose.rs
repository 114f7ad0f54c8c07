//! Reads other tools' JSON, in which any field may be absent, null, or a number in quotes.

use serde_json::Value;

use crate::limits;

pub trait Loose {
    /// A finite number, held near enough to zero that no sum of a file's numbers can overflow.
    fn number(&self) -> Option<f64>;
    fn whole(&self) -> Option<i64>;
    /// Empty unless it is a string.
    fn text(&self) -> &str;
    fn is_true(&self) -> bool;
    /// The items of an array, or the values of an object.
    fn each(&self) -> impl Iterator<Item = &Value> + Clone;
    /// The value at a dotted path, or null.
    fn at(&self, path: &str) -> &Value;
}

impl Loose for Value {
    fn number(&self) -> Option<f64> {
        let most = f64::from(limits::AMOUNT) * 10.0;
        let number = self.as_f64().or_else(|| self.as_str()?.trim().parse().ok())?;
        number.is_finite().then(|| number.clamp(-most, most))
    }

    fn whole(&self) -> Option<i64> {
        self.number().map(|number| number.floor() as i64)
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default().trim()
    }

    fn is_true(&self) -> bool {
        self.as_bool().unwrap_or_else(|| self.text().eq_ignore_ascii_case("true") || self.whole() == Some(1))
    }

    fn each(&self) -> impl Iterator<Item = &Value> + Clone {
        let values = self.as_object().into_iter().flat_map(|map| map.values());
        self.as_array().into_iter().flatten().chain(values)
    }

    fn at(&self, path: &str) -> &Value {
        path.split('.').fold(self, |value, key| &value[key])
    }
}

/// A figure for a sheet. One that is out of range stays so, for the sheet's check to refuse.
pub fn narrow(figure: i64) -> i32 {
    let most = i64::from(limits::AMOUNT) * 100;
    figure.clamp(-most, most) as i32
}
