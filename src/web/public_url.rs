//! The address at which a tunnel or a reverse proxy brings the players in.

use std::fmt;
use std::str::FromStr;

use axum::http::Uri;

use crate::refusal::{Refusal, refuse};

/// An origin, written as a browser writes it in `Origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    pub is_secure: bool,
    pub host: String,
    /// Absent if it is the scheme's own.
    port: Option<u16>,
}

impl FromStr for PublicUrl {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        const CURE: &str = "Give what the players' browsers open, such as https://table.example";
        let text = text.trim().to_ascii_lowercase();
        if !text.is_ascii() {
            refuse!("It has letters outside ASCII. Give the name as a browser sends it, with xn-- and the like.");
        }
        let uri = text.parse::<Uri>().unwrap_or_default();
        let (Some(scheme @ ("https" | "http")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            refuse!("It is no address that begins with https://. {CURE}");
        };
        let (host, port) = (authority.host(), authority.port_u16().filter(|&port| port > 0));
        if text.contains(['@', '?', '#']) || uri.path() != "/" {
            refuse!("Woundbook needs a host name to itself, with no path, query or user. {CURE}");
        } else if host.is_empty() || (port.is_none() && authority.as_str() != host) {
            refuse!("Its host or its port cannot be read. {CURE}");
        }
        let is_secure = scheme == "https";
        Ok(Self { is_secure, host: host.into(), port: port.filter(|&port| port != if is_secure { 443 } else { 80 }) })
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}://{}", if self.is_secure { "https" } else { "http" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_a_browser_would_send_it_or_refused_with_the_cause() {
        let read = |text: &str| text.parse::<PublicUrl>().map_or_else(|why| why.message, |it| it.to_string());
        for text in ["https://table.example", " HTTPS://Table.Example/ ", "https://table.example:443"] {
            assert_eq!(read(text), "https://table.example");
        }
        for text in ["https://table.example:8443", "http://[2001:db8::1]:443"] {
            assert_eq!(read(text), text);
        }
        for (text, cause) in [
            ("", "https://"),
            ("table.example", "begins with"),
            ("ftp://table.example", "begins with"),
            ("https://table.example/dnd", "no path"),
            ("https://me@table.example", "user"),
            ("https://table.example/#top", "no path"),
            ("https://table.example:99999", "port"),
            ("https://täble.example", "ASCII"),
        ] {
            assert!(read(text).contains(cause), "{text}: {}", read(text));
        }
    }
}
