import type { ComponentChildren } from "preact";

/** A line of a settings page: what it is, and at its end the control or the state. */
export function Setting(props: { name: string; hint?: string; children?: ComponentChildren }) {
  return (
    <div class="row setting" role="group" aria-label={props.name}>
      <div class="grow">
        <div class="label">{props.name}</div>
        {props.hint && <div class="hint">{props.hint}</div>}
      </div>
      {props.children}
    </div>
  );
}
