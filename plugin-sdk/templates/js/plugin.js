import { filePath, files, skill, tool } from "calzone";

export const word_count = tool(
  { description: "Counts the words in a text file.", input: { path: filePath() } },
  ({ path }) => files.readText(path).match(/\S+/g)?.length ?? 0,
);

export const weekly_report = skill(
  { description: "Drafts the weekly report and files it once you agree." },
  async (cx) => {
    const notes = await cx.readFile("/local/notes/notes.md");
    const draft = await cx.model(`Summarise this week:\n${notes}`);
    // This may wait for days, across restarts.
    if (await cx.confirm(`File this report?\n\n${draft}`)) {
      await cx.writeFile("/local/notes/report.md", draft);
    }
    return draft;
  },
);
