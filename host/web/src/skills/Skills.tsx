import type { ReactNode } from "react";
import { ON_DISK, useSkills } from "../api/queries";
import { Trouble } from "../controls/Trouble";
import { isItem } from "../settings/paths";
import { WayBack } from "../settings/WayBack";
import { SkillList } from "./SkillList";
import { SkillPage } from "./SkillPage";
import "./skills.css";

export function Skills({ item }: { item: string | undefined }): ReactNode {
  const { data: skills, error } = useSkills(ON_DISK);
  if (!skills) return <Trouble error={error} />;
  if (item === undefined) return <SkillList skills={skills} />;
  const skill = skills.find(({ id }) => isItem(id, item));
  return (
    <>
      <WayBack section="skills">All skills</WayBack>
      {skill ? (
        <SkillPage skill={skill} />
      ) : (
        <p className="faint">That skill has been deleted, or its address is wrong.</p>
      )}
    </>
  );
}
