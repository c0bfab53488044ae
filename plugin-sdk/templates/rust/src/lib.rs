use calzone_plugin::{Context, FilePath, Result, skill, tool};

/// Counts the words in a text file.
#[tool]
fn word_count(path: FilePath) -> Result<usize> {
    Ok(std::fs::read_to_string(path)?.split_whitespace().count())
}

/// Drafts the weekly report and files it once you agree.
#[skill]
async fn weekly_report(cx: Context) -> Result<String> {
    let notes = cx.read_file("/local/notes/notes.md").await?;
    let draft = cx.model(format!("Summarise this week:\n{notes}")).await?;
    // This may wait for days, across restarts.
    if cx.confirm(format!("File this report?\n\n{draft}")).await? {
        cx.write_file("/local/notes/report.md", &draft).await?;
    }
    Ok(draft)
}
