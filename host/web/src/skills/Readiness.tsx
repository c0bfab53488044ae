import type { ReactNode } from "react";
import type { SkillView } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Trouble } from "../controls/Trouble";
import { reveal } from "../text/reveal";

/** Says why a skill is not ready, and shows its warnings. */
export function Readiness({ skill: { trouble, warnings } }: { skill: SkillView }): ReactNode {
  return (
    <>
      <Trouble error={trouble} />
      {warnings.length > 0 && <Caution>{reveal(warnings.join("\n"))}</Caution>}
    </>
  );
}
