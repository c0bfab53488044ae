from pathlib import Path

from calzone import Context, skill, tool


@tool
def word_count(path: Path) -> int:
    """Counts the words in a text file."""
    return len(path.read_text().split())


@skill
async def weekly_report(cx: Context) -> str:
    """Drafts the weekly report and files it once you agree."""
    notes = await cx.read_file("/local/notes/notes.md")
    draft = await cx.model(f"Summarise this week:\n{notes}")
    if await cx.confirm(f"File this report?\n\n{draft}"):  # May wait for days, across restarts.
        await cx.write_file("/local/notes/report.md", draft)
    return draft
