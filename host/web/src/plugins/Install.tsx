import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { usePlugins } from "../api/queries";
import { Dialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { Review } from "./Review";
import { Progress, SourceFields, wantedOf, type Origin } from "./Source";

export function Install(): ReactNode {
  const [origin, setOrigin] = useState<Origin>({ source: "", digest: "" });
  const plugins = usePlugins().data ?? [];
  const work = useMutation({ mutationFn: () => body(api.POST("/api/inspections", { body: wantedOf(origin) })) });
  if (work.data) return <Review release={work.data} plugins={plugins} onBack={work.reset} />;
  return (
    <Dialog title="Install a plugin" size="medium" isSticky>
      <Form verb="Inspect" work={work} foot={work.isPending && <Progress source={origin.source} />}>
        <p>You see what it holds and wants first. Until you install it, it has no access.</p>
        <SourceFields origin={origin} onChange={setOrigin} />
      </Form>
    </Dialog>
  );
}
