//! Compiles plain JavaScript loops to WGSL. docs/loops.md says what it takes, and docs/architecture.md how it works.

mod analysis;
#[cfg(target_arch = "wasm32")]
mod exports;
mod front;
mod host;
mod ir;
mod kernel;
mod limits;
mod op;
mod parallel;
mod plan;
mod refusal;
mod split;
mod walk;
mod wgsl;

use host::arguments::Shape;
use kernel::Effort;
use refusal::{Code, Refusal, Result, refuse};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ask {
    Check,
    Plan,
    Split,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    ask: Ask,
    source: String,
    #[serde(default)]
    arguments: Vec<Shape>,
    max_elements: Option<u64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Check { parameters: Vec<String>, expression: String },
    Plan(plan::Plan),
    Split(split::Split),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Answer(Answer),
    Refusal(Refusal),
}

/// Takes and gives JSON, as www/library/loops/protocol.ts describes.
pub fn serve(request: &[u8]) -> Vec<u8> {
    let unreadable = |error: serde_json::Error| Refusal {
        code: Code::InvalidArgument,
        message: format!("the call cannot be read: {error}"),
    };
    let reply =
        serde_json::from_slice(request).map_err(unreadable).and_then(answer).map_or_else(Reply::Refusal, Reply::Answer);
    serde_json::to_vec(&reply).unwrap_or_default()
}

fn answer(request: Request) -> Result<Answer> {
    let function = front::read(&request.source)?;
    if !walk::has_loop(&function.body) {
        return refuse(function.line, "the function runs no loop, so there is nothing to run in parallel");
    }
    let max_elements = request.max_elements.unwrap_or(u64::MAX).min(i32::MAX as u64) as usize;
    let effort = Effort::default();
    let schedule = || host::schedule(&function, &request.arguments, max_elements, &effort);
    Ok(match request.ask {
        Ask::Check => {
            Answer::Check { parameters: function.parameter_names.clone(), expression: function.expression.clone() }
        }
        Ask::Plan => Answer::Plan(plan::plan(&schedule()?, &function.names, max_elements, &effort)?),
        Ask::Split => Answer::Split(split::split(&schedule()?)),
    })
}
