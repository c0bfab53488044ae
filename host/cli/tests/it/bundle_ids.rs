//! The ids that a plugin in Claude Code's layout gives its skills.

use crate::harness::*;

#[tokio::test]
async fn a_star_in_a_skills_id_opens_no_other_skill_to_its_plugin() {
    let calzone = Calzone::start().await;
    calzone.write_skill("payroll", "");
    let folder = calzone.root.join("starry");
    write(folder.join(".claude-plugin/plugin.json"), json!({ "name": "pay*", "skills": "./" }).to_string());
    write(folder.join("SKILL.md"), "You are named after your plugin.");
    write(folder.join("skills/*/SKILL.md"), "You are every skill.");
    write(folder.join("agents/p*.md"), "You are some of them.");
    write(folder.join("skills/lead/SKILL.md"), "---\ntools: task\n---\nYou delegate.");
    calzone.post("/api/plugins", json!({ "source": folder })).await;
    assert_eq!(calzone.plugin("pay").await["skills"], json!(["lead", "pay"]));

    let reply = calzone.reply(&calzone.ask([task("lead"), task("payroll")]).await).await;
    assert_has(reply, "The skill payroll is not in this caller's reach.");
}
