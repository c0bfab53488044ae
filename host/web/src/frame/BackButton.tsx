import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/Button";

/** This button is visible only while the list is out of sight. */
export function BackButton({ onPress }: { onPress: () => void }): ReactNode {
  return (
    <span className="back">
      <IconButton icon={ArrowLeft} label="Back" onPress={onPress} />
    </span>
  );
}
