//! The real app on a real X server, with the real `calzone` binary.

#![cfg(target_os = "linux")]

mod screen;

use screen::{Screen, eventually};

const LOCAL: &str = "~/.calzone";
const FAR: &str = "~/far";

/// Gives a thread that waits in Action.
fn tidy(screen: &Screen, home: &str) -> String {
    std::fs::create_dir_all(screen.root.path().join("salt & pepper")).unwrap();
    std::fs::write(screen.root.path().join("salt & pepper/list.txt"), "milk").unwrap();
    screen.calzone(home, &["grant", "add", "salt & pepper", "--write"]);
    screen.calzone(home, &["run", "--skill", "tidy", "--input", r#"{"by": "kind"}"#, "--detach"])
}

#[test]
fn it_starts_a_server_that_outlasts_it_and_tells_of_what_lands() {
    let mut screen = Screen::start();
    screen.start_app();
    screen.tray_item("Action (0)");
    screen.close_window("^Calzone$");

    let thread = tidy(&screen, LOCAL);
    screen.tray_item("Action (1)");
    screen.click_notification();
    assert!(screen.last_notification().0.starts_with("Needs you: "));
    // Only a page that is signed in knows the count.
    screen.close_window("1 in Action.* Calzone");

    screen.calzone(LOCAL, &["approve", &thread]);
    screen.tray_item("Unread (1)");
    screen.click_notification();
    let (title, body) = screen.last_notification();
    assert!(title.starts_with("Finished: ") && body.contains("salt &amp; pepper"), "{title}: {body}");
    // Opening the thread is what marks it read.
    screen.tray_item("Unread (0)");
    screen.keys(&screen.window("^Calzone$"), &["key", "ctrl+k", "sleep", "1", "type", "Export as Markdown"]);
    screen.keys(&screen.window("^Calzone$"), &["sleep", "1", "key", "Return"]);
    let exported = || std::fs::read_to_string(screen.root.path().join("Downloads/Tidy.md")).ok();
    let question = screen.window("^Download$");
    assert_eq!(exported(), None);
    screen.keys(&question, &["key", "Return"]);
    eventually("the download", || exported().filter(|it| it.contains("Moved 1 file")));
    screen.close_window("Calzone$");

    screen.calzone(LOCAL, &["stop"]);
    screen.tray_item("The server is stopped");
    screen.start_app();
    screen.tray_item("Connected");
    screen.window("^Calzone$");

    let holder = |screen: &Screen| std::fs::read_to_string(screen.root.path().join(".calzone/server.lock")).unwrap();
    let before = holder(&screen);
    screen.quit_app();
    assert_eq!(screen.json(LOCAL, &["inbox"])["total"], 1);
    assert_eq!(holder(&screen), before);
}

#[test]
fn another_servers_token_is_kept_in_the_secret_store_and_only_while_it_is_used() {
    let mut screen = Screen::start();
    let address = screen.announcing("env", &["CALZONE_HOME=~/far", "calzone", "serve", "--port", "0", "--no-open"]);
    let token = std::fs::read_to_string(screen.root.path().join("far/token")).unwrap();
    tidy(&screen, FAR);
    let kept = |screen: &Screen| screen.run("secret-tool", &["lookup", "service", "calzone-desktop"]);

    screen.start_app();
    screen.window("^Calzone$");
    screen.choose_in_tray("Change server");
    let form = screen.window("^Connect to Calzone$");
    screen.keys(&form, &["key", "Down", "Tab"]);
    screen.keys(&form, &["type", &format!("{address}/all\t{token}")]);
    screen.keys(&form, &["key", "Return"]);
    screen.window("1 in Action.* Calzone");
    assert_eq!(kept(&screen), Some(token.clone()));
    assert_eq!(screen.run("grep", &["-rlF", &token, ".calzone"]), None);

    screen.quit_app();
    screen.calzone(LOCAL, &["stop"]);
    screen.start_app();
    screen.tray_item("Action (1)");
    screen.window("1 in Action.* Calzone");

    screen.choose_in_tray("Change server");
    screen.keys(&screen.window("^Connect to Calzone$"), &["key", "Up", "Return"]);
    screen.tray_item("Action (0)");
    screen.window("^Calzone$");
    eventually("the token's end", || kept(&screen).is_none().then_some(()));
}
