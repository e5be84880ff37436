//! The OpenAPI 3.1 document. aide builds it from the handlers' own types, and this module adds what
//! those cannot say.

mod portable;

use aide::axum::ApiRouter;
use aide::generate::{self, GenContext};
use aide::openapi::{
    MediaType, OpenApi, Operation, ReferenceOr, RequestBody, Response, SchemaObject,
    SecurityScheme, Server, StatusCode,
};
use aide::operation::{ParamLocation, parameters_from_schema};
use aide::transform::{TransformOpenApi, TransformOperation};
use axum::Router;
use reprise_core::limits::JSON_NUMBER;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, json_schema};
use serde_json::Value;

use crate::app::App;
use crate::problem::{self, Problem};

pub(crate) const JSON: &str = "application/json";
pub(crate) const BINARY: &str = "application/octet-stream";

/// Builds the router, and the document that describes it.
pub(crate) fn build(routes: fn() -> ApiRouter<App>) -> (Router<App>, Value) {
    generate::reset_context();
    // A field that may be null is always present in an answer, and may be left out of a request.
    // So answers use this generator, and each request uses one of its own.
    generate::in_context(|context| context.schema = settings().for_serialize().into_generator());
    let mut document = OpenApi::default();
    let router = routes().finish_api_with(&mut document, describe_api);
    let mut document = serde_json::json!(document);
    portable::rewrite(&mut document);
    (router, document)
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
}

fn request_settings() -> SchemaSettings {
    settings().with_transform(RecursiveTransform(add_maximum))
}

/// schemars gives a `maximum` only to integers of up to 16 bits.
fn add_maximum(schema: &mut Schema) {
    let most = match schema.get("format").and_then(Value::as_str) {
        Some("uint32") => u32::MAX.into(),
        Some("uint64") => JSON_NUMBER,
        _ => return,
    };
    schema.ensure_object().entry("maximum").or_insert(most.into());
}

fn describe_api(mut api: TransformOpenApi<'_>) -> TransformOpenApi<'_> {
    let problem = generate::in_context(|context| context.schema.subschema_for::<Problem>());
    let problem = Response {
        description: "A problem, with a stable `code`. Retry a 429 or 503 that has `Retry-After` after that many seconds".to_owned(),
        ..response([(problem::MEDIA_TYPE, problem)])
    };
    for (path, item) in api.inner_mut().paths.iter_mut().flat_map(|paths| &mut paths.paths) {
        for (method, operation) in
            item.as_item_mut().into_iter().flat_map(aide::util::iter_operations_mut)
        {
            complete(method, path, operation, &problem);
        }
    }
    let bearer = |description: &str| SecurityScheme::Http {
        scheme: "bearer".to_owned(),
        bearer_format: None,
        description: Some(description.to_owned()),
        extensions: Default::default(),
    };
    // The routes are beside the document, under whatever prefix a proxy has given both.
    let server = Server { url: ".".to_owned(), ..Server::default() };
    api.title("Reprise")
        .server(server)
        .version(env!("CARGO_PKG_VERSION"))
        .description(
            "Replay and verification for deterministic games. Readers must ignore fields that they do not \
             know. An integer whose magnitude is above 2^53 is a decimal string.",
        )
        .security_scheme("backend", bearer("A key. Each operation's `x-roles` lists the roles that it takes"))
        .security_scheme("player", bearer("The token of one player of one run"))
        .security_scheme("pass", bearer("A pass, with which one player opens refereed runs of one game"))
}

/// Gives an operation an id such as `get_runs_id_state`, and the response for every error.
fn complete(method: &str, path: &str, operation: &mut Operation, problem: &Response) {
    let words = path.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words = words.filter(|word| !["", "v1"].contains(word));
    operation.operation_id = Some([method].into_iter().chain(words).collect::<Vec<_>>().join("_"));
    let responses = operation.responses.get_or_insert_default();
    for response in responses.responses.values_mut().filter_map(ReferenceOr::as_item_mut) {
        response.description = operation.summary.clone().unwrap_or_default();
    }
    responses.default = Some(ReferenceOr::Item(problem.clone()));
}

/// Describes each field of `T` as a parameter.
pub(crate) fn add_parameters<T: JsonSchema>(
    context: &mut GenContext,
    operation: &mut Operation,
    location: ParamLocation,
) {
    let settings = request_settings().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let parameters = parameters_from_schema(context, schema, location);
    aide::operation::add_parameters(context, operation, parameters);
}

/// Describes a header that an operation reads.
pub(crate) fn header<'a>(
    mut operation: TransformOperation<'a>,
    name: &str,
    pattern: &str,
    description: &str,
) -> TransformOperation<'a> {
    let header = json_schema!({"type": "string", "pattern": pattern, "description": description});
    generate::in_context(|context| {
        let schema = json_schema!({"properties": {name: header}});
        let parameters = parameters_from_schema(context, schema, ParamLocation::Header);
        aide::operation::add_parameters(context, operation.inner_mut(), parameters);
    });
    operation
}

pub(crate) fn set_json_body<T: JsonSchema>(context: &mut GenContext, operation: &mut Operation) {
    let mut generator = request_settings().into_generator();
    let content = response([(JSON, generator.subschema_for::<T>())]).content;
    context.schema.definitions_mut().extend(generator.take_definitions(true));
    let body = RequestBody { content, required: true, ..RequestBody::default() };
    operation.request_body = Some(ReferenceOr::Item(body));
}

/// The body is not `required`, because an empty upload gets a verdict and not an error.
pub(crate) fn set_binary_body(operation: &mut Operation) {
    let content = response([(BINARY, opaque(BINARY))]).content;
    operation.request_body =
        Some(ReferenceOr::Item(RequestBody { content, ..RequestBody::default() }));
}

/// Describes an answer that is not JSON, and has one of these media types.
pub(crate) fn answers<'a>(
    operation: TransformOperation<'a>,
    media: &[&str],
) -> TransformOperation<'a> {
    // openapi-python-client omits a response unless it is text, JSON or plain bytes. Any answer can be
    // read as plain bytes.
    let is_text = media.iter().all(|media| media.starts_with("text/"));
    let media = media.iter().copied().chain((!is_text).then_some(BINARY));
    answers_with(operation, response(media.map(|media| (media, opaque(media)))))
}

pub(crate) fn answers_with(
    mut operation: TransformOperation<'_>,
    response: Response,
) -> TransformOperation<'_> {
    let responses = operation.inner_mut().responses.get_or_insert_default();
    responses.responses.insert(StatusCode::Code(200), ReferenceOr::Item(response));
    operation
}

/// A response with a schema for each media type.
pub(crate) fn response<'a>(content: impl IntoIterator<Item = (&'a str, Schema)>) -> Response {
    let content = content.into_iter().map(|(media, json_schema)| {
        let schema = SchemaObject { json_schema, example: None, external_docs: None };
        (media.to_owned(), MediaType { schema: Some(schema), ..MediaType::default() })
    });
    Response { content: content.collect(), ..Response::default() }
}

/// OpenAPI 3.1 marks bytes with `contentMediaType`, but generators still look for `format`.
fn opaque(media: &str) -> Schema {
    let mut schema = json_schema!({"type": "string", "contentMediaType": media});
    if !media.starts_with("text/") {
        schema.insert("format".into(), "binary".into());
    }
    schema
}
