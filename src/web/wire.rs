//! JSON in and out. Whatever goes wrong is `{"ok": false, "error": {"message": ...}}`.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::refusal::{Refusal, RefusalKind};

/// What a handler returns.
pub type Answer<T> = Result<Json<Accepted<T>>, Refusal>;

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Accepted<T> {
    #[schemars(extend("const" = true))]
    ok: bool,
    #[serde(flatten)]
    body: T,
}

pub fn accepted<T>(body: T) -> Answer<T> {
    Ok(Json(Accepted::new(body)))
}

impl<T> Accepted<T> {
    pub fn new(body: T) -> Self {
        Self { ok: true, body }
    }
}

/// Nothing more than `ok`.
#[derive(Serialize, JsonSchema)]
pub struct Nothing {}

/// A request that was not carried out.
#[derive(Serialize, JsonSchema)]
pub struct Refused {
    #[schemars(extend("const" = false))]
    ok: bool,
    pub error: Problem,
}

#[derive(Serialize, JsonSchema)]
pub struct Problem {
    /// The cause and the cure.
    message: String,
    /// The bytes of the line that are at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<std::ops::Range<usize>>,
    /// Which of several `lines` was refused, counting from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The field at fault, such as `quick-fix.dc` in an edit of a rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
}

impl From<Refusal> for Refused {
    fn from(Refusal { message, span, kind, .. }: Refusal) -> Self {
        let field = if let RefusalKind::Field(field) = kind { Some(field) } else { None };
        Self { ok: false, error: Problem { message, span, line: None, field } }
    }
}

/// A refusal is an ordinary answer of the game's, so its status is 200.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        Json(Refused::from(self)).into_response()
    }
}

/// A request that never reached the game.
pub fn rejected(status: StatusCode, message: impl Into<String>) -> Response {
    (status, Refusal::new(message)).into_response()
}

pub fn too_large() -> Response {
    rejected(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large. Send less at once.")
}

/// A JSON body, whatever content type it claims.
pub struct Sent<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Sent<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let bytes = Bytes::from_request(request, state).await.map_err(|fault| match fault.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            status => rejected(status, "The request did not arrive whole. Send it again."),
        })?;
        let text = std::str::from_utf8(&bytes).map_err(serde::de::Error::custom);
        text.and_then(serde_json::from_str).map(Sent).map_err(|error| {
            let message = format!("The request is not the JSON that this route takes: {error}. See /api/openapi.json.");
            rejected(StatusCode::BAD_REQUEST, message)
        })
    }
}

/// Text as a value in a query.
pub fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub fn question_number(id: &str) -> Result<i64, Refusal> {
    id.parse().map_err(|_| Refusal::new("A question's id is a whole number."))
}
