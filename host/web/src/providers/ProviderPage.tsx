import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, body } from "../api/client";
import { queries, refresh } from "../api/queries";
import type { FieldView, ProviderView } from "../api/schema";
import { Caution } from "../controls/Caution";
import { Fold } from "../controls/Fold";
import { BareForm } from "../controls/Form";
import { SaveButtons } from "../controls/SaveButtons";
import { toast } from "../controls/toast";
import { isKeptHere, ProviderField } from "./ProviderField";
import { ProviderModels } from "./ProviderModels";
import { ProviderTest } from "./ProviderTest";

/** This maps the key of each changed field to its new value. `null` clears the field. */
type Changes = Record<string, string | null | undefined>;

interface Props {
  provider: ProviderView;
  hasStore: boolean;
}

export function ProviderPage({ provider, hasStore }: Props): ReactNode {
  const { id, name, ready, fields } = provider;
  const params = { path: { id } };
  // The changes may hold an API key, so they are never saved as a draft.
  const [changes, setChanges] = useState<Changes>({});
  const changed = Object.entries(changes).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, value?.trim() ? value.trim() : null] as const],
  );
  const listing = useQuery({
    queryKey: ["provider-models", id],
    queryFn: async () => (await body(api.GET("/api/providers/{id}/models", { params }))).models,
    enabled: ready,
    gcTime: 0,
  });
  const save = useMutation({
    mutationFn: async () => {
      await api.PUT("/api/providers/{id}", { params, body: { fields: Object.fromEntries(changed) } });
      await refresh(["providers"]);
    },
    onSuccess: () => {
      setChanges({});
      toast({ message: `${name} is saved.` });
      void queries.resetQueries({ queryKey: ["provider-models", id] });
      void refresh(["models"]);
    },
  });

  const show = (field: FieldView): ReactNode => (
    <ProviderField
      key={field.key}
      field={field}
      change={changes[field.key]}
      onChange={(value) => setChanges({ ...changes, [field.key]: value })}
    />
  );
  const advanced = fields.filter((it) => it.advanced);
  const losesKey =
    changes.base_url !== undefined && fields.some((it) => it.secret && it.source && changes[it.key] === undefined);
  const mayStore = fields.some((it) => it.secret && (!it.advanced || isKeptHere(it) || changes[it.key]));
  return (
    <>
      <div className="buttons">
        <h3 className="item-title">
          {name} {!ready && <span className="state">Not set up</span>}
        </h3>
      </div>
      <BareForm aria-label={name} onSubmit={() => changed.length > 0 && !save.isPending && save.mutate()}>
        {!hasStore && mayStore && (
          <Caution>
            This system has no secret store, so a key that you type here is kept in plain text, in a private file of the
            data folder.
          </Caution>
        )}
        {fields.filter((it) => !it.advanced).map(show)}
        {advanced.length > 0 && (
          <Fold id={`advanced ${id}`} className="aside" summary="Advanced">
            <div className="stack">{advanced.map(show)}</div>
          </Fold>
        )}
        {losesKey && (
          <Caution>A key that is set now is not sent to another address. Type it again to use it there.</Caution>
        )}
        <SaveButtons work={save} isChanged={changed.length > 0} discard={() => setChanges({})} />
      </BareForm>
      {ready && (
        <>
          <ProviderTest
            key={save.submittedAt}
            provider={provider}
            models={listing.data ?? []}
            isUnsaved={changed.length > 0}
          />
          <ProviderModels listing={listing} />
        </>
      )}
    </>
  );
}
