import { Check, Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import { IconButton } from "./Button";
import { toast } from "./toast";

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast({ message: "The browser would not copy that.", hint: "Select the text and copy it yourself." });
    }
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? "Copied" : label} onPress={() => void copy()} />;
}
