import type { ReactNode } from "react";
import { Dialog } from "../controls/Dialog";
import { choice, COMMANDS, IDS } from "./commands";

const KEYED = IDS.filter((id) => choice(id).shortcut);
const GROUPS = [...new Set(KEYED.map((id) => COMMANDS[id].group))];

export function Shortcuts(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" size="medium">
      <div className="shortcuts">
        {GROUPS.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {KEYED.filter((id) => COMMANDS[id].group === group)
                .map(choice)
                .map(({ id, label, shortcut }) => (
                  <div key={id}>
                    <dt>{label}</dt>
                    <dd>
                      <kbd>{shortcut}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
