//! Refusals and habits of particular providers and models.

use crate::harness::*;

fn refusal(status: u16, message: &str) -> Turn {
    Turn::Status(status, None, json!({ "error": { "message": message } }))
}

#[tokio::test]
async fn a_model_that_only_sends_signs_of_life_is_not_cut_off() {
    let calzone = Calzone::start_with(&[("CALZONE_MODEL_SILENCE_SECONDS", "2")]).await;
    let id = calzone.ask([Turn::Thinking(12, "At last".into())]).await;
    assert_eq!(calzone.reply(&id).await, "At last");
    assert_eq!(calzone.model.requests().len(), 1);
}

#[tokio::test]
async fn a_refusal_by_policy_fails_at_once_and_one_by_size_leads_to_a_summary() {
    let calzone = Calzone::start().await;
    let id = calzone.ask([refusal(500, "This request was flagged for possible cybersecurity risk.")]).await;
    assert_has(&calzone.until(&id, "failed").await["error"], "policy refuses this");
    assert_eq!(calzone.model.requests().len(), 1);
    for (status, message) in [
        (429, "Request too large for gpt-6 on tokens per min (TPM): Limit 30000, Requested 30601."),
        (400, "Input Tokens Exceeded: Number of input tokens exceeds maximum length."),
        (400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens."),
    ] {
        let look = || call("ls", json!({}));
        let id = calzone.ask([look(), look(), refusal(status, message), say("My notes"), say("The end")]).await;
        assert_eq!(calzone.reply(&id).await, "The end", "{message}");
        assert_eq!(calzone.entries_of(&id, "summary").await.len(), 1);
    }
}

#[tokio::test]
async fn reasoning_tags_and_written_calls_in_a_reply_are_taken_for_what_they_are() {
    let calzone = Calzone::start().await;
    let written = |tool: &str| json!({ "name": tool, "arguments": {} }).to_string();
    for (said, reply) in [
        ("<think>Hmm</think>\n\n408".to_owned(), "408".to_owned()),
        ("<calzone>\nIt is done.\n</calzone>".into(), "It is done.".into()),
        (format!("<tool_call>{}</tool_call>", written("ls")), "/local/".into()),
        (written("not_offered"), written("not_offered")),
    ] {
        assert_eq!(calzone.reply(&calzone.ask([say(&said)]).await).await, reply);
    }
}

#[tokio::test]
async fn one_stale_piece_of_reasoning_does_not_stop_later_ones_from_going_back() {
    let calzone = Calzone::start().await;
    let thought = |data: &str| {
        let details = json!([{ "type": "reasoning.encrypted", "data": data, "index": 0 }]);
        let call = json!([{ "index": 0, "id": data, "function": { "name": "ls", "arguments": "{}" } }]);
        Turn::Deltas(
            vec![json!({ "reasoning": "Hmm", "reasoning_details": details }), json!({ "tool_calls": call })],
            Some("tool_calls"),
        )
    };
    let stale = refusal(400, "Invalid `signature` in `thinking` block");
    calzone.reply(&calzone.ask([thought("old"), stale, thought("new")]).await).await;
    let last = calzone.model.requests().pop().unwrap().to_string();
    assert!(last.contains(r#""data":"new""#) && !last.contains(r#""data":"old""#), "{last}");
}

#[tokio::test]
async fn a_refused_response_format_is_dropped_and_the_answer_is_still_checked() {
    let calzone = Calzone::start().await;
    calzone.model.script([refusal(400, "This response_format type is unavailable now"), say(r#"{"n": 1}"#)]);
    let code = "(await tools.model({prompt: 'Count', schema: {type: 'object', properties: {n: {type: 'number'}}}})).n";
    assert_eq!(calzone.eval(code).await.unwrap(), "1");
    let has_format = calzone.model.requests().iter().map(|it| it.get("response_format").is_some()).collect::<Vec<_>>();
    assert_eq!(has_format, [true, false]);
}

#[tokio::test]
async fn a_gateway_that_refuses_tools_on_chat_completions_is_asked_through_responses() {
    let service = Service::of("responses").await;
    let url = format!("{}/v1", service.url);
    let variables = [("OPENAI_BASE_URL", &*url), ("OPENAI_API_KEY", "right-key"), ("CALZONE_MODEL", "openai:gpt-5")];
    let calzone = Calzone::start_with(&variables).await;
    service.script(json!([{ "calls": [["ls", {}]] }])).await;
    assert_eq!(calzone.reply(&calzone.begin(json!({ "prompt": "Hi" })).await).await, "/local/");
}

#[tokio::test]
async fn a_gemini_answer_that_ends_with_a_token_goes_on() {
    let service = Service::of("gemini").await;
    let calzone =
        Calzone::start_with(&[("GOOGLE_GEMINI_BASE_URL", &service.url), ("GEMINI_API_KEY", "right-key")]).await;
    service.script(json!([{ "say": "The first half, ", "goesOn": "dG9rZW4=" }, { "say": "and the second." }])).await;
    let id = calzone.begin(json!({ "prompt": "Hi", "model": "gemini:gemini-3-pro-preview" })).await;
    assert_eq!(calzone.reply(&id).await, "The first half, and the second.");
    assert_eq!(service.last().await["body"]["continuationToken"], "dG9rZW4=");
    assert_eq!(calzone.thread(&id).await["spent"]["output_tokens"], 100);
}

#[tokio::test]
async fn bedrock_takes_a_profiles_region_signs_each_step_and_caches_after_thinking() {
    let service = Service::of("bedrock").await;
    let calzone = Calzone::start_with(&[("AWS_ENDPOINT_URL", &service.url), ("CALZONE_REASONING", "high")]).await;
    let profile =
        "[default]\nregion = eu-west-3\naws_access_key_id = AKIDRIGHT\naws_secret_access_key = right-secret\n";
    write(calzone.root.join(".aws/config"), profile);
    let look = |path: &str| json!({ "think": "Look.", "calls": [["ls", { "path": path }]] });
    service.script(json!([look("/"), look("/local"), look("/tmp")])).await;
    let model = "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0";
    calzone.reply(&calzone.begin(json!({ "prompt": "Hi", "model": model })).await).await;
    let last = service.last().await;
    assert_eq!(last["region"], "eu-west-3");
    assert_eq!(last["body"]["messages"][6]["content"][1], json!({ "cachePoint": { "type": "default" } }));
}

#[tokio::test]
async fn an_outage_that_reaches_ten_minutes_shows_up_in_unread() {
    let calzone = Calzone::start().await;
    let down = |seconds| Turn::Status(503, Some(seconds), json!({ "error": "Down" }));
    let id = calzone.ask([down("400"), down("400")]).await;
    calzone.until(&id, "sleeping").await;
    assert!(calzone.queue("unread").await.is_empty());
    calzone.post(&format!("/api/threads/{id}/retry"), json!({})).await;
    eventually("the news", async || (calzone.queue("unread").await == [id.clone()]).then_some(())).await;
}
