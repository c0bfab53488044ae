/** Adding servers by pasting a config. It may hold secrets, so it is kept in memory only, and never as a draft. */

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body, hasCode } from "../api/client";
import { refresh, useServers } from "../api/queries";
import { Button } from "../controls/Button";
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
  const hasOwn = useServers().data?.servers.some(({ source }) => source === "user");
  const work = useMutation({
    async mutationFn(replace: boolean) {
      const added = await body(api.POST("/api/mcp-servers", { body: { config, replace } }));
      await refresh(["servers"]);
      openDialog(<Added added={added} />);
    },
    gcTime: 0,
  });
  const mayReplace = hasOwn && hasCode(work.error, "conflict") && !work.variables;
  return (
    <Dialog title="Add an MCP server" size="medium" isSticky>
      <Form
        verb="Add"
        work={{ ...work, mutate: () => work.mutate(false) }}
        isDisabled={!config.trim()}
        otherwise={mayReplace && <Button onPress={() => work.mutate(true)}>Replace mine</Button>}
      >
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
            if (work.isError) work.reset();
          }}
        />
        <p>It starts at once, with the network and none of your folders.</p>
      </Form>
    </Dialog>
  );
}
