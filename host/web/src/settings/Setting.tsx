import type { ReactNode } from "react";

export function Setting({ title, about, children }: { title: string; about: string; children?: ReactNode }): ReactNode {
  return (
    <li>
      <div className="grow">
        <strong>{title}</strong>
        <small>{about}</small>
      </div>
      {children}
    </li>
  );
}
