import { CircleAlert, FileText, Image, LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/Button";
import { Explanation } from "../controls/Trouble";
import { size } from "../format";
import { reveal } from "../text/reveal";
import { detach, useUploads, type Upload } from "./uploads";
import "./attachments.css";

function iconOf({ id, refusal, isPicture }: Upload): ReactNode {
  if (refusal) return <CircleAlert />;
  if (!id) return <LoaderCircle className="spin" />;
  return isPicture ? <Image /> : <FileText />;
}

export function UploadList({ owner, isSending }: { owner: string; isSending: boolean }): ReactNode {
  const uploads = useUploads(owner);
  if (uploads.length === 0) return null;
  const isBusy = uploads.some(({ id, refusal }) => !id && !refusal);
  // Refused files come first, so that they are not scrolled out of sight in a long list.
  const listed = uploads.toSorted((a, b) => Number(!a.refusal) - Number(!b.refusal));
  function remove(key: string, button: Element): void {
    if (button.matches(":focus-visible")) button.closest("form")?.querySelector("textarea")?.focus();
    detach(owner, key);
  }
  return (
    <div className="uploads">
      <ul aria-label="Attachments">
        {listed.map((upload) => {
          const { key, name, id, refusal } = upload;
          return (
            <li key={key} data-refused={refusal && ""}>
              {iconOf(upload)}
              <span className="grow">
                <span className="clip" title={name}>
                  {reveal(name)}
                </span>
                {refusal ? (
                  <small role="alert">
                    Not attached. <Explanation error={refusal} />
                  </small>
                ) : (
                  <small aria-live="polite">{id ? size(upload.size) : "Uploading…"}</small>
                )}
              </span>
              <IconButton
                icon={X}
                label={`Remove ${reveal(name)}`}
                isDisabled={isSending && !isBusy}
                onPress={({ target }) => remove(key, target)}
              />
            </li>
          );
        })}
      </ul>
      {isSending && isBusy && (
        <p className="faint small" role="status">
          It goes once its files are uploaded.
        </p>
      )}
    </div>
  );
}
