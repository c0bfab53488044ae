/** An inbox in use, with a thread in each state. */

import { call, gate, think } from "./model";

const LIST =
  "# Suppliers\n\n## Flour\nMolino Verde, every Monday\n25 kg of type 00 at 1.10 a kilo\n\n## Cheese\nHill Farm Dairy, Tuesday and Friday\n12 kg of mozzarella\n";

const REPORT = `## Sales in week 51

Takings rose **12%** on the week before, nearly all of it on Friday evening.

| Item | Sold | Takings | Change |
|---|--:|--:|--:|
| Margherita | 412 | 3,708 | +9% |
| Calzone | 268 | 3,082 | +21% |
| Marinara | 97 | 727 | −4% |

To get the same figures from the till's own database:

\`\`\`sql
SELECT item, count(*) AS sold, sum(price) AS takings
FROM orders WHERE week = 51 -- refunds are left out
GROUP BY item ORDER BY takings DESC;
\`\`\`

The table is in \`/local/sales/week-51.csv\`.`;

const SCRIPT = `const text = await tools.readFile({ file_path: "/local/sales/orders.csv" });
await tools.task({ subagent_type: "tidy", input: { folder: "/local/archive" } });
text.trim().split("\\n").length - 1`;

export async function bakery(calzone) {
  await calzone.grant("notes", "ask", { "suppliers.md": LIST });
  await calzone.grant("sales", "write", { "orders.csv": "item,price\nCalzone,11.5\nMarinara,7.5\n" });
  await calzone.grant("archive", "read");
  await calzone.grant("Downloads", "write", {
    "menu.pdf": "menu",
    "oven.jpg": "oven",
    "oven (1).jpg": "oven",
    "rota.xlsx": "rota",
  });
  const file = (id, filing) => calzone.api(`/threads/${id}`, filing, "PATCH");
  const [kitchen, accounts] = [
    await calzone.api("/folders", { name: "Kitchen" }),
    await calzone.api("/folders", { name: "Accounts" }),
  ];

  const dough = await calzone.ask("Scale the dough recipe to 80 balls", [
    "For 80 balls of 250 g you need 12 kg of flour, 7.8 kg of water, 240 g of salt and 48 g of yeast.",
  ]);
  await file(dough, { unread: false, folder: kitchen.id });
  const vat = await calzone.ask("Check the November invoices against the bank statement", [
    "All 23 invoices match a payment. One was paid twice, on the 4th and on the 11th.",
  ]);
  await file(vat, { unread: false, folder: accounts.id });
  const failed = await calzone.ask("Translate the winter menu into German", [401], "failed");
  await file(failed, { unread: false });
  await calzone.ask(
    "Remind me to clean the oven",
    [["I will be back when it has cooled.", call("eval", { code: "await tools.sleep({ ms: 86_400_000 })" })]],
    "sleeping",
  );
  await calzone.ask("Draft replies to this week's reviews", [
    "I wrote five replies. Two of the reviews mention the wait on Fridays, so those offer a booking.",
  ]);
  const report = await calzone.ask("Write the weekly sales report", [
    [
      think("The orders are in a CSV file, so a script can total them without my reading every line."),
      "I'll total the orders first.",
      call("ls", { path: "/local/sales" }),
      call("eval", { code: SCRIPT }),
    ],
    [
      call("write_file", {
        file_path: "/local/sales/week-51.csv",
        content: "item,sold,takings\nMargherita,412,3708\nCalzone,268,3082\nMarinara,97,727\n",
      }),
      call("write_file", { file_path: "/local/sales/week-51.md", content: REPORT }),
    ],
    REPORT,
  ]);
  const question = await calzone.ask(
    "Plan the rota for January",
    [
      [
        call("ask_user", {
          question: "Should the shop open on **6 January**? It is a public holiday.",
          choices: ["Open as usual", "Evening only", "Closed"],
        }),
      ],
    ],
    "waiting",
  );
  const tidy = (await calzone.api("/threads", { skill: "tidy", input: { folder: "/local/Downloads" } })).id;
  await calzone.until(tidy, "waiting");
  const change = {
    old_string: "every Monday\n25 kg of type 00 at 1.10 a kilo",
    new_string: "Monday and Thursday\n40 kg of type 00 at 1.02 a kilo\nOrder by noon the day before",
  };
  const edit = await calzone.ask(
    "Update the supplier list with the new flour contract",
    [
      [call("read_file", { file_path: "/local/notes/suppliers.md" })],
      [
        "The new contract adds a second delivery and lowers the price. I'll change the flour section and leave the rest.",
        call("edit_file", { file_path: "/local/notes/suppliers.md", ...change }),
      ],
    ],
    "waiting",
  );
  const asked = calzone.model.requests.length;
  const running = await calzone.ask(
    "Compare three quotes for a second oven",
    [["The cheapest quote leaves out the flue, which", gate()]],
    "running",
  );
  while (calzone.model.requests.length === asked) await calzone.api("/inbox");
  return { report, question, tidy, edit, failed, running };
}
