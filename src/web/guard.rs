//! Who may ask: the checks of Host, Origin and token, and the headers that every answer carries.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use futures_util::StreamExt;
use tokio::time::{Instant, timeout_at};

use super::pages::PAGES;
use super::public_url::PublicUrl;
use super::token::same;
use super::visit::{is_visit, turned_away};
use super::wire::{encoded, rejected};
use crate::limits;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'";

pub struct Door {
    pub token: String,
    pub port: u16,
}

/// What one listener is called, beside this machine's own names.
#[derive(Default)]
pub struct Names {
    pub lan: bool,
    pub public: Option<PublicUrl>,
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

impl Names {
    /// A name that a stranger's DNS could point at this machine is never ours.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_ascii_lowercase();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains('@') => false,
            _ if self.public.as_ref().is_some_and(|public| public.host == name) => true,
            Ok(address) => self.lan || address.is_loopback(),
            Err(_) => name == "localhost" || (self.lan && name.ends_with(".local")),
        }
    }

    /// A proxy may or may not pass the public name on as the `host`.
    fn owns(&self, origin: &HeaderValue, host: &str) -> bool {
        let mut own = self.public.iter().map(PublicUrl::to_string).chain([format!("http://{host}")]);
        own.any(|own| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
    }
}

impl Door {
    /// Cookies know no ports, and two servers must not overwrite each other's.
    fn cookie_name(&self) -> String {
        format!("woundbook-{}", self.port)
    }

    fn knows(&self, headers: &HeaderMap) -> bool {
        if let Some(given) = text(headers, header::AUTHORIZATION) {
            let (scheme, token) = given.split_once(' ').unwrap_or_default();
            return scheme.eq_ignore_ascii_case("bearer") && same(&self.token, token.trim());
        }
        let (name, token) = (self.cookie_name(), encoded(&self.token));
        let cookies = headers.get_all(header::COOKIE).iter().flat_map(|all| all.as_bytes().split(|&byte| byte == b';'));
        cookies
            .filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='))
            .any(|(key, value)| key == name && same(&token, value))
    }
}

/// Stands before every route.
pub async fn everyone(State(names): State<Arc<Names>>, request: Request, next: Next) -> Response {
    let host = text(request.headers(), header::HOST).unwrap_or_default();
    let mut response = if !names.answers_to(host) {
        rejected(StatusCode::FORBIDDEN, "Woundbook does not answer to that host name. Use the address that it printed.")
    } else if request.headers().get(header::ORIGIN).is_some_and(|origin| !names.owns(origin, host)) {
        rejected(StatusCode::FORBIDDEN, "Another site's page may not use Woundbook. Use the address that it printed.")
    } else {
        next.run(request.map(with_deadline)).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// A body that trickles in may not hold its connection for ever.
fn with_deadline(body: Body) -> Body {
    let deadline = Instant::now() + limits::REQUEST_TIME;
    Body::from_stream(futures_util::stream::try_unfold(body.into_data_stream(), move |mut chunks| async move {
        let chunk = timeout_at(deadline, chunks.next()).await.map_err(axum::Error::new)?.transpose()?;
        Ok::<_, axum::Error>(chunk.map(|chunk| (chunk, chunks)))
    }))
}

/// Whether another site has sent the browser to anything but a page, such as a download.
fn is_sent_past_the_pages(request: &Request) -> bool {
    text(request.headers(), HeaderName::from_static("sec-fetch-site")) == Some("cross-site")
        && !request.headers().contains_key(header::AUTHORIZATION)
        && !(is_visit(request) && PAGES.iter().any(|page| page.path == request.uri().path()))
}

/// Stands before the game master's routes.
pub async fn game_master(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let (tokens, rest): (Vec<_>, Vec<_>) = query.partition(|(key, _)| key == "token");
    let invited = request.method() == Method::GET && tokens.iter().any(|(_, token)| same(&door.token, token));
    if invited {
        // A strict cookie would be left out of the redirect when the link was clicked on another site.
        let cookie = format!(
            "{}={}; Path=/; HttpOnly; SameSite=Lax; Max-Age=31536000",
            door.cookie_name(),
            encoded(&door.token)
        );
        let cookie = [(header::SET_COOKIE, cookie)];
        if !is_visit(&request) {
            return (cookie, next.run(request).await).into_response();
        }
        // The token leaves the address bar, which the players may see.
        let rest = form_urlencoded::Serializer::new(String::new()).extend_pairs(rest).finish();
        let address = format!("{}{}{rest}", request.uri().path(), if rest.is_empty() { "" } else { "?" });
        (cookie, Redirect::to(&address)).into_response()
    } else if door.knows(request.headers()) && !is_sent_past_the_pages(&request) {
        next.run(request).await
    } else {
        let message = "This is the game master's screen. Open the whole address that Woundbook printed when it \
            started, or send its token as \"Authorization: Bearer TOKEN\". Players have links of their own.";
        let answer = turned_away(is_visit(&request), StatusCode::UNAUTHORIZED, message);
        ([(header::WWW_AUTHENTICATE, "Bearer")], answer).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_no_stranger_controls_are_answered() {
        let answers = |lan, host| Names { lan, public: None }.answers_to(host);
        for host in ["localhost:80", "LOCALHOST", "127.0.0.1:7", "[::1]:7"] {
            assert!(answers(false, host) && answers(true, host), "{host}");
        }
        for host in ["192.168.1.20:7", "laptop.local:7"] {
            assert!(!answers(false, host) && answers(true, host), "{host}");
        }
        for host in ["", "evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "evil@localhost"] {
            assert!(!answers(false, host) && !answers(true, host), "{host}");
        }
    }
}
