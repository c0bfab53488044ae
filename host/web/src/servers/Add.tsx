/** This dialog adds servers from a pasted config. That may hold secrets, so it is never saved as a draft. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { refresh } from "../api/queries";
import { Clashes, keepingBoth, type Choices } from "../clashes/Clashes";
import { Dialog, openDialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Lines } from "../controls/Lines";
import { Added } from "./Added";
import { PlainTextWarning } from "./PlainTextWarning";

const EXAMPLE = `{
  "mcpServers": {
    "notes": { "command": "npx", "args": ["-y", "<package>"] }
  }
}`;

export function Add(): ReactNode {
  const [config, setConfig] = useState("");
  /** The choices are absent until the config is known to have an id that is taken. */
  const [choices, setChoices] = useState<Choices>();
  const work = useMutation({
    async mutationFn() {
      const found = choices ? undefined : await body(api.POST("/api/mcp-servers", { body: { config, dry_run: true } }));
      if (found?.clashes?.length) {
        setChoices(keepingBoth(found.clashes));
        return;
      }
      const added = await body(api.POST("/api/mcp-servers", { body: { config, choices } }));
      await refresh(["servers"]);
      openDialog(<Added added={added} />);
    },
    gcTime: 0,
  });

  return (
    <Dialog title="Add an MCP server" size="medium" isSticky>
      <Form verb="Add" work={work} isDisabled={!config.trim()}>
        <PlainTextWarning what="the secrets in what you paste" />
        <Lines
          label="Config"
          about="The JSON from the server's README, or a whole .mcp.json. Its secrets are taken out and never shown again."
          placeholder={EXAMPLE}
          autoFocus
          isCode
          rows={8}
          value={config}
          onChange={(next) => {
            setConfig(next);
            setChoices(undefined);
            if (work.isError) work.reset();
          }}
        />
        {choices && <Clashes choices={choices} onChange={setChoices} />}
        <p>It starts at once, with none of your folders. It has a network until you give it a folder or a file.</p>
      </Form>
    </Dialog>
  );
}
