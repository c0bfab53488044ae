//! `settings` and `price`.

use calzone_app::{PriceRow, Settings};
use calzone_core::{Budget, Measure, Price, Result, Spent, err};
use calzone_server::bodies::Prices;
use reqwest::Method;
use serde_json::{Map, Value, json};

use super::{Format, text_argument};
use crate::client::connect;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  calzone settings --model ollama:qwen3 --memories on\n  calzone settings --per-run dollars=2,minutes=30 --per-day dollars=10"
)]
pub struct Args {
    /// The default model, as provider:model. An empty one clears it
    #[arg(long)]
    model: Option<String>,
    /// Standing instructions for every agent. - reads them from standard input
    #[arg(long, value_name = "TEXT")]
    instructions: Option<String>,
    /// Whether agents have /memories
    #[arg(long, value_name = "on|off", hide_possible_values = true, value_parser = clap::builder::BoolishValueParser::new())]
    memories: Option<bool>,
    /// A run's budget of steps, tokens, dollars or minutes. An amount of `none` removes that limit
    #[arg(long, value_name = "MEASURE=AMOUNT", value_delimiter = ',')]
    per_run: Vec<String>,
    /// The budget for all of a day's runs together, written like --per-run
    #[arg(long, value_name = "MEASURE=AMOUNT", value_delimiter = ',')]
    per_day: Vec<String>,
    /// Delete finished, read and unpinned threads this long after their last activity. `forever` keeps them
    #[arg(long, value_name = "DAYS", value_parser = days)]
    keep_days: Option<Value>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  calzone price sonnet\n  calzone price openai:my-model --input 0.2 --output 0.8 --window 16000"
)]
pub struct PriceArgs {
    /// The model to change, or a part of a name to list the models that match
    #[arg(default_value = "")]
    model: String,
    /// The price in dollars per million input tokens
    #[arg(long)]
    input: Option<f64>,
    #[arg(long)]
    output: Option<f64>,
    #[arg(long)]
    cache_read: Option<f64>,
    #[arg(long)]
    cache_write: Option<f64>,
    /// The model's context window, in tokens
    #[arg(long)]
    window: Option<u64>,
    /// Go back to the built-in prices and context window
    #[arg(long, conflicts_with_all = ["input", "output", "cache_read", "cache_write", "window"])]
    reset: bool,
    #[command(flatten)]
    format: Format,
}

fn days(typed: &str) -> Result<Value, &'static str> {
    match typed {
        "forever" => Ok(Value::Null),
        _ => typed.parse::<u32>().map(Value::from).map_err(|_| "give a number of days, or forever"),
    }
}

pub async fn settings(Args { model, instructions, memories, per_run, per_day, keep_days, format }: Args) -> Result<()> {
    let instructions = instructions.map(text_argument).transpose()?;
    let client = connect().await?;
    let mut it: Settings = client.get(&["settings"]).await?;
    let changes = [
        ("model", model.map(|name| json!(Some(name).filter(|name| !name.is_empty())))),
        ("instructions", instructions.map(Value::from)),
        ("memories", memories.map(Value::from)),
        ("retention_days", keep_days),
        ("run_budget", changed(it.run_budget, &per_run)?.map(|it| json!(it))),
        ("day_budget", changed(it.day_budget, &per_day)?.map(|it| json!(it))),
    ];
    let changes: Map<_, _> = changes.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    if !changes.is_empty() {
        it = client.read(client.request(Method::PATCH, &["settings"]).json(&changes)).await?;
    }
    it.warnings.iter().for_each(|warning| terminal::note(warning));
    if format.json {
        terminal::json(&it);
        return Ok(());
    }
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let budget = |it: Budget| {
        let amounts = Measure::ALL.iter().filter_map(|measure| Some(measure.in_words(it.of(*measure)?)));
        or_none(amounts.collect::<Vec<_>>().join(", "))
    };
    let kept_for = it.retention_days.map_or_else(|| "forever".to_owned(), |days| format!("{days} days, once read"));
    let rows = [
        ("Default model", it.model.unwrap_or_else(|| "CALZONE_MODEL, or else a local Ollama's".to_owned())),
        ("Instructions", or_none(calzone_core::text::line(&it.instructions, 100))),
        ("Memories", if it.memories { "on" } else { "off" }.to_owned()),
        ("Budget of a run", budget(it.run_budget)),
        ("Budget of a day", budget(it.day_budget)),
        ("Threads are kept", kept_for),
        ("Spent today", in_words(&it.today)),
    ];
    terminal::table(rows.into_iter().map(|(name, value)| [name.to_owned(), value]), "");
    Ok(())
}

pub fn in_words(spent: &Spent) -> String {
    let [steps, tokens, dollars, minutes] = Measure::ALL.map(|measure| measure.in_words(spent.of(measure)));
    let cost = match spent.unpriced {
        true if spent.dollars == 0.0 => "no price known".to_owned(),
        true => format!("over {dollars}"),
        false => dollars,
    };
    format!("{steps}, {tokens}, {minutes}, {cost}")
}

/// Applies the typed `MEASURE=AMOUNT` pairs to `budget`. Returns `None` if there are none.
pub fn changed(budget: Budget, typed: &[String]) -> Result<Option<Budget>> {
    let mut budget = json!(budget);
    for it in typed {
        let amount = |measure: &str, typed: &str| match typed.trim().trim_start_matches('$') {
            "" | "none" => Some(Value::Null),
            typed => match typed.parse::<f64>().ok().filter(|it| it.is_finite() && *it > 0.0)? {
                amount if amount.fract() == 0.0 => Some(json!(amount as u64)),
                amount => matches!(measure, "dollars" | "minutes").then(|| json!(amount)),
            },
        };
        let known = it.trim().split_once('=').filter(|(measure, _)| budget.get(measure).is_some());
        let parsed = known.and_then(|(measure, typed)| Some((measure, amount(measure, typed)?)));
        let invalid =
            || err!(Invalid, "{it} is no budget.").hint("Write steps, tokens, dollars or minutes, as in dollars=2.5");
        let (measure, amount) = parsed.ok_or_else(invalid)?;
        budget[measure] = amount;
    }
    (!typed.is_empty()).then(|| serde_json::from_value(budget).map_err(calzone_core::Error::internal)).transpose()
}

pub async fn price(
    PriceArgs { model, input, output, cache_read, cache_write, window, reset, format }: PriceArgs,
) -> Result<()> {
    let client = connect().await?;
    let new = Price { input, output, cache_read, cache_write, window };
    let is_change = reset || new != Price::default();
    if is_change && model.is_empty() {
        return Err(err!(Invalid, "Name the model to change, as provider:model."));
    } else if [input, output, cache_read, cache_write].iter().flatten().any(|it| !it.is_finite()) {
        return Err(err!(Invalid, "A price is a number of dollars, such as 0.25."));
    } else if is_change {
        let Prices { prices } = client.get(&["prices"]).await?;
        let own = prices.into_iter().find(|it| it.model == model && it.edited && !reset);
        let mut row = json!(new.over(own.map(|it| it.price).unwrap_or_default()));
        row["model"] = json!(model);
        client.tell(Method::PUT, &["prices"], &row).await?;
    }
    let mut all: Prices = client.get(&["prices"]).await?;
    all.prices.retain(|it| {
        if is_change { it.model == model } else { it.model.to_lowercase().contains(&model.to_lowercase()) }
    });
    let row = |PriceRow { model, price, edited }: &PriceRow| {
        let dollars = |price: Option<f64>, what: &str| price.map(|it| format!("${it} {what}")).unwrap_or_default();
        let window = price.window.map(|it| Measure::Tokens.in_words(it as f64)).unwrap_or_default();
        let input = dollars(price.input, "in");
        let output = dollars(price.output, "out");
        let cached = dollars(price.cache_read, "cached");
        [model.clone(), input, output, cached, window, if *edited { "yours" } else { "" }.to_owned()]
    };
    format.print(all, |all| terminal::table(all.prices.iter().map(row), "No such model has a price."));
    Ok(())
}
