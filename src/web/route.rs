//! A route with its types, and the OpenAPI description that is made from them.

use axum::Json;
use axum::extract::DefaultBodyLimit;
use axum::handler::Handler;
use axum::routing::{self, MethodRouter};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::app::App;
use super::audience::Audience;
use super::wire::{Accepted, Refused};

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub path: &'static str,
    pub audience: Audience,
    pub handler: MethodRouter<App>,
    method: &'static str,
    about: &'static str,
    query: Option<Describe>,
    takes: Option<Describe>,
    gives: Option<Describe>,
    content_type: &'static str,
}

impl Route {
    fn new(method: &'static str, path: &'static str, about: &'static str, handler: MethodRouter<App>) -> Self {
        let (audience, content_type) = (Audience::GameMaster, "application/json");
        Self { path, audience, handler, method, about, query: None, takes: None, gives: None, content_type }
    }

    pub fn get<T: 'static>(path: &'static str, about: &'static str, handler: impl Handler<T, App>) -> Self {
        Self::new("get", path, about, routing::get(handler))
    }

    pub fn post<T: 'static>(path: &'static str, about: &'static str, handler: impl Handler<T, App>) -> Self {
        Self::new("post", path, about, routing::post(handler))
    }

    pub fn delete<T: 'static>(path: &'static str, about: &'static str, handler: impl Handler<T, App>) -> Self {
        Self::new("delete", path, about, routing::delete(handler))
    }

    /// The parameters of its query.
    pub fn asks<T: JsonSchema>(self) -> Self {
        Self { query: Some(T::json_schema), ..self }
    }

    /// Its JSON body.
    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { takes: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    /// What its answer holds beside `ok`.
    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { gives: Some(SchemaGenerator::subschema_for::<Accepted<T>>), ..self }
    }

    /// Its answer is not the usual JSON.
    pub fn sends(self, content_type: &'static str) -> Self {
        Self { content_type, ..self }
    }

    /// Allows a body larger than `limits::BODY`, such as a file.
    pub fn up_to(self, bytes: usize) -> Self {
        Self { handler: self.handler.layer(DefaultBodyLimit::max(bytes)), ..self }
    }

    pub fn for_players(self) -> Self {
        Self { audience: Audience::Player, ..self }
    }

    fn operation(&self, types: &mut SchemaGenerator) -> Value {
        let in_path = self.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let mut parameters: Vec<_> = in_path
            .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
            .collect();
        let query = self.query.map(|describe| describe(types));
        for (name, schema) in query.iter().filter_map(|query| query.get("properties")?.as_object()).flatten() {
            parameters.push(json!({ "name": name, "in": "query", "schema": schema }));
        }
        let refused = types.subschema_for::<Refused>();
        let answer = self.gives.map_or(json!({}), |describe| json!({ "oneOf": [describe(types), refused] }));
        let mut operation = json!({
            "summary": self.about,
            "parameters": parameters,
            "responses": {
                "200": { "description": "The answer", "content": { self.content_type: { "schema": answer } } },
                "4XX": { "description": "A bad request", "content": { "application/json": { "schema": refused } } },
            },
        });
        if let Some(describe) = self.takes {
            let content = json!({ "application/json": { "schema": describe(types) } });
            operation["requestBody"] = json!({ "required": true, "content": content });
        }
        if self.audience == Audience::Player {
            operation["security"] = json!([]);
        }
        operation
    }
}

pub fn openapi(routes: Vec<Route>) -> Json<Value> {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let (mut types, mut paths) = (settings.into_generator(), json!({}));
    for route in routes {
        paths[route.path][route.method] = route.operation(&mut types);
    }
    Json(json!({
        "openapi": "3.1.0",
        "info": { "title": "Woundbook", "version": "1" },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": types.take_definitions(true),
        },
    }))
}
