//! What a thread's state is after some entries. They are written as the journal stores them.

use calzone_core::{CallId, End, Entry, Need, PluginRef};
use calzone_engine::{Call, Privacy, State};
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, installed, parsed};

/// The state after these entries, in a run that the agent has begun.
fn after(events: &[Value]) -> State {
    let mut state = State::default();
    for event in [json!({ "type": "opened", "title": "", "listed": true }), start("agent")].iter().chain(events) {
        let mut entry = json!({ "run": 1, "parent": null, "principal": "agent", "at": "2027-01-01T00:00:00Z" });
        entry.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
        state.apply(&parsed::<Entry>(entry));
    }
    state
}

fn first_call(state: &State) -> &Call {
    &state.run.as_ref().unwrap().calls[&CallId(1)]
}

fn start(task: &str) -> Value {
    json!({ "type": "run_started", "task": task, "model": null })
}

fn call(id: u32, tool: &str) -> Value {
    json!({ "type": "call", "call": id, "tool": tool, "arguments": { "json": {} } })
}

/// A call that the guest in call 1 makes.
fn inner(id: u32, tool: &str) -> Value {
    with(call(id, tool), json!({ "parent": 1, "hash": digest(0) }))
}

fn with(mut event: Value, more: Value) -> Value {
    event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    event
}

fn digest(number: u8) -> Value {
    json!(calzone_core::Digest::of([number]))
}

fn program() -> Value {
    let setting = json!({ "tools": [], "time_zone": "UTC", "locale": "en-US" });
    json!({ "type": "program", "call": 1, "pin": { "component": digest(0), "plugin": null, "seed": digest(0), "setting": setting } })
}

fn result(id: u32) -> Value {
    json!({ "type": "result", "call": id, "outcome": calzone_core::Outcome::Ok { value: Default::default(), files: Vec::new() } })
}

fn failure(id: u32, code: calzone_core::Code) -> Value {
    json!({ "type": "result", "call": id, "outcome": calzone_core::Outcome::Error(code.because("")) })
}

fn card(kind: &str, more: Value) -> Value {
    let approval = json!({ "id": "card", "kind": kind, "call": 1, "tool": null, "arguments": { "json": {} }, "card": { "title": "" } });
    json!({ "type": "approval", "approval": with(approval, more) })
}

fn budget() -> Value {
    card("budget", json!({ "call": null, "allowance": { "measure": "steps", "day": null, "more": 10.0 } }))
}

fn decide(kind: &str) -> Value {
    json!({ "type": "decision", "approval": "card", "decision": { "kind": kind } })
}

fn intent(id: u32) -> Value {
    json!({ "type": "intent", "call": id })
}

fn parked() -> Value {
    json!({ "type": "parked", "until": null })
}

fn outage() -> Value {
    json!({ "type": "outage", "until": "2027-01-01T00:01:00Z", "error": { "code": "unavailable", "message": "" } })
}

fn message() -> Value {
    json!({ "type": "message", "text": "Go on." })
}

#[rstest]
#[case::a_new_call(&[call(1, "ls")], 1, true)]
#[case::one_with_a_result(&[call(1, "ls"), result(1)], 1, false)]
#[case::one_with_a_card(&[call(1, "ls"), card("call", json!({}))], 1, false)]
#[case::its_neighbour(&[call(1, "ls"), call(2, "ls"), card("call", json!({}))], 2, true)]
#[case::once_it_is_approved(&[call(1, "ls"), card("call", json!({})), decide("approve")], 1, true)]
#[case::one_that_sleeps(&[call(1, "sleep"), json!({ "type": "timer", "call": 1, "until": "2027-01-02T00:00:00Z" })], 1, false)]
#[case::a_second_script(&[call(1, "eval"), call(2, "eval")], 2, false)]
#[case::once_the_first_has_ended(&[call(1, "eval"), call(2, "eval"), result(1)], 2, true)]
#[case::a_parked_program(&[call(1, "eval"), program(), inner(2, "ls"), parked()], 1, false)]
#[case::once_it_has_news(&[call(1, "eval"), program(), inner(2, "ls"), parked(), result(2)], 1, true)]
#[case::a_guests_call_at_a_budget(&[call(1, "eval"), program(), inner(2, "ls"), budget()], 2, false)]
#[case::once_more_is_allowed(&[call(1, "eval"), program(), inner(2, "ls"), budget(), decide("approve")], 2, true)]
#[case::a_model_call_in_an_outage(&[call(1, "model"), outage()], 1, false)]
#[case::a_read_in_an_outage(&[call(1, "ls"), outage()], 1, true)]
#[case::once_the_run_resumes(&[call(1, "model"), outage(), json!({ "type": "resumed" })], 1, true)]
#[case::any_call_after_a_restore(&[call(1, "ls"), card("budget", json!({ "call": null, "restored": true }))], 1, false)]
fn a_call_can_move(#[case] events: &[Value], #[case] id: u32, #[case] expected: bool) {
    assert_eq!(after(events).run.unwrap().can_move(CallId(id)), expected);
}

#[rstest]
#[case::by_its_decision(&[call(1, "ls"), card("call", json!({}))], decide("approve"), &[1])]
#[case::by_the_result_of_its_own_call(&[call(1, "eval"), program(), inner(2, "ls")], result(2), &[1])]
#[case::by_the_end_of_the_script_before_it(&[call(1, "eval"), call(2, "eval")], result(1), &[2])]
#[case::all_by_a_larger_budget(&[call(1, "ls"), call(2, "ls"), budget()], decide("approve"), &[1, 2])]
#[case::none_by_a_message(&[call(1, "ls")], message(), &[])]
fn a_call_is_woken(#[case] events: &[Value], #[case] next: Value, #[case] expected: &[u32]) {
    let before = after(events).run.unwrap().woken.len();
    let woken = after(&[events, &[next]].concat()).run.unwrap().woken;
    assert_eq!(woken[before..].iter().map(|id| id.0).collect::<Vec<_>>(), expected);
}

#[rstest]
#[case::at_its_start(&[], true)]
#[case::not_with_an_open_call(&[call(1, "ls"), call(2, "ls"), result(1)], false)]
#[case::once_all_have_results(&[call(1, "ls"), result(1)], true)]
#[case::not_at_a_budget(&[budget()], false)]
#[case::not_in_an_outage(&[outage()], false)]
#[case::once_another_model_is_chosen(&[outage(), json!({ "type": "model_chosen", "model": "ollama:other" })], true)]
fn the_agent_is_due_a_step(#[case] events: &[Value], #[case] expected: bool) {
    assert_eq!(after(events).run.unwrap().is_due_a_step(), expected);
}

fn offer() -> Value {
    card("access", json!({ "offer": { "id": "card", "to": null, "what": { "host": "example.org" } } }))
}

/// The three facts are whether the call has consent, whether it has an intent, and whether it was granted access.
#[rstest]
#[case::approving(&[card("call", json!({})), decide("approve")], (true, false, false))]
#[case::rejecting(&[card("call", json!({})), decide("reject")], (false, false, false))]
#[case::a_crash_leaves_the_intent(&[intent(1), card("unknown-outcome", json!({}))], (false, true, false))]
#[case::retrying_clears_it(&[intent(1), card("unknown-outcome", json!({})), decide("retry")], (true, false, false))]
#[case::skipping_does_not(&[intent(1), card("unknown-outcome", json!({})), decide("skip")], (false, true, false))]
#[case::a_grant_is_no_consent_to_the_call(&[intent(1), offer(), decide("approve")], (false, false, true))]
#[case::nor_is_a_sign_in(&[card("access", json!({ "sign_in": "wiki" })), decide("approve")], (false, false, true))]
#[case::nor_an_answer_to_a_server(&[intent(1), card("question", json!({ "inquiry": { "message": "?" } })), decide("respond")], (false, true, false))]
fn what_a_decision_does(#[case] events: &[Value], #[case] expected: (bool, bool, bool)) {
    let state = after(&[&[call(1, "mail__send")], events].concat());
    let call = first_call(&state);
    assert_eq!((call.consent.is_some(), call.intent.is_some(), call.was_granted), expected);
}

#[rstest]
#[case::a_call(&[card("call", json!({})), decide("reject")], (1, 0))]
#[case::an_offer(&[offer(), decide("reject")], (0, 1))]
#[case::until_the_user_writes(&[card("call", json!({})), decide("reject"), offer(), decide("reject"), message()], (0, 0))]
#[case::an_answer_is_no_refusal(&[card("call", json!({})), decide("respond")], (0, 0))]
fn a_refusal_is_remembered(#[case] events: &[Value], #[case] expected: (usize, usize)) {
    let run = after(&[&[call(1, "mail__send")], events].concat()).run.unwrap();
    assert_eq!((run.refused.len(), run.refused_offers.len()), expected);
}

#[rstest]
#[case::a_read_that_was_approved("read", "approve", 1)]
#[case::not_one_that_was_edited("read", "edit", 0)]
#[case::nor_one_that_was_rejected("read", "reject", 0)]
#[case::nor_a_send("send", "approve", 0)]
fn a_host_stays_readable_after(#[case] disclosure: &str, #[case] decision: &str, #[case] hosts: usize) {
    let card = card("call", json!({ "disclosure": { disclosure: "example.org" } }));
    assert_eq!(after(&[call(1, "fetch__page"), card, decide(decision)]).access.readable_hosts.len(), hosts);
}

#[rstest]
#[case::a_public_page(json!({ "type": "host", "host": "example.org" }), None, false, Privacy::Public)]
#[case::a_page_of_this_computer(json!({ "type": "host", "host": "localhost:80" }), None, false, Privacy::OwnNetwork)]
#[case::a_folder(json!({ "type": "folder", "name": "notes", "access": "read" }), None, false, Privacy::Private)]
#[case::a_folder_that_was_denied(json!({ "type": "folder", "name": "notes", "access": "read" }), None, true, Privacy::Public)]
#[case::the_memories(json!({ "type": "memories", "access": "read" }), None, false, Privacy::Private)]
#[case::a_servers_answer(json!({ "type": "tool", "name": "wiki__search" }), None, false, Privacy::Private)]
#[case::a_plugins_tool(json!({ "type": "tool", "name": "fetch__page" }), None, false, Privacy::Public)]
#[case::the_callees_own_secret(json!({ "type": "secret", "name": "key" }), Some(installed("mail")), false, Privacy::Public)]
#[case::anothers_secret(json!({ "type": "secret", "name": "key" }), Some(installed("bank")), false, Privacy::Private)]
fn privacy_after(
    #[case] need: Value,
    #[case] holder: Option<PluginRef>,
    #[case] denied: bool,
    #[case] expected: Privacy,
) {
    let reached =
        json!({ "type": "reached", "call": 1, "holder": holder, "need": parsed::<Need>(need), "denied": denied });
    let state = after(&[call(1, "ls"), reached]);
    assert_eq!(state.access.privacy_towards(&Setup::granting("").registry(), &installed("mail")), expected);
}

/// A component skill has made the calls 2, 3 and 4 and failed. Its retry, which is call 5, makes them again.
#[rstest]
#[case::no_effect_so_all_runs_afresh(&[result(2), result(3), result(4)], [false, false, false])]
#[case::all_up_to_the_last_effect_is_given_its_result(&[result(2), intent(3), result(3), result(4)], [true, true, false])]
#[case::an_error_that_may_pass_is_tried_again(&[failure(2, calzone_core::Code::Unavailable), intent(3), result(3), result(4)], [false, true, false])]
#[case::a_missing_file_was_built_on(&[failure(2, calzone_core::Code::NotFound), intent(3), result(3), result(4)], [true, true, false])]
fn a_retry_repeats_no_effect(#[case] outcomes: &[Value], #[case] is_given_its_result: [bool; 3]) {
    let error = calzone_core::Code::Failed.because("");
    let first = [start("call"), call(1, "task"), program(), inner(2, "a"), inner(3, "b"), inner(4, "c")];
    let between = [
        failure(1, error.code),
        json!({ "type": "run_ended", "end": End::Failed { error } }),
        with(start("call"), json!({ "retry": true })),
        call(5, "task"),
    ];
    let again = [(6, "a"), (7, "b"), (8, "c")].map(|(id, tool)| with(inner(id, tool), json!({ "parent": 5 })));
    let run = after(&[&first, outcomes, &between, &again].concat()).run.unwrap();
    let is_given = |id| run.calls[&CallId(id)].earlier.as_ref().is_some_and(|it| it.outcome.is_some());
    assert_eq!([6, 7, 8].map(is_given), is_given_its_result);
}

#[rstest]
#[case::the_agreed_words(true, &[], "NOTHING_TO_REPORT", true)]
#[case::however_they_are_dressed(true, &[], "**NOTHING_TO_REPORT.**\n", true)]
#[case::news(true, &[], "Two new invoices.", false)]
#[case::an_automation_that_is_not_quiet(false, &[], "NOTHING_TO_REPORT", false)]
#[case::a_user_who_has_written(true, &[message()], "NOTHING_TO_REPORT", false)]
#[case::a_run_that_could_not_look(
    true,
    &[json!({ "type": "reached", "call": 1, "holder": null, "need": { "type": "model" }, "denied": true })],
    "NOTHING_TO_REPORT",
    false
)]
fn a_run_stays_out_of_unread(
    #[case] quiet: bool,
    #[case] events: &[Value],
    #[case] reply: &str,
    #[case] expected: bool,
) {
    let limits = json!({ "reach": null, "budget": {}, "quiet": quiet });
    let state =
        after(&[&[json!({ "type": "triggered", "automation": "a", "name": "", "limits": limits })], events].concat());
    assert_eq!(state.has_nothing_to_report(&End::Done { reply: Some(reply.into()) }), expected);
}

#[rstest]
#[case::from_the_undos_intent_on(&[json!({ "type": "undoing", "change": 0, "part": 0, "target": { "path": "/a", "host": "/a" } })], true)]
#[case::until_the_next_run(&[json!({ "type": "undone", "change": 0, "part": 0 }), start("agent")], false)]
fn the_journal_no_longer_tells_what_is_on_disk(#[case] events: &[Value], #[case] expected: bool) {
    assert_eq!(after(events).was_undone, expected);
}
