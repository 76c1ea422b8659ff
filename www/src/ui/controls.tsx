import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, ComponentProps, ComponentType } from "preact";
import { useId } from "preact/hooks";

type ButtonProps = ComponentProps<"button"> & { icon?: LucideIcon };

export function Button({
  icon: Icon,
  kind = "plain",
  small,
  children,
  ...rest
}: ButtonProps & { kind?: "plain" | "primary" | "quiet" | "danger"; small?: boolean }) {
  return (
    <button type="button" class={`button ${kind} ${small ? "small" : ""}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** `children` gets the attributes that tie the control to its label and hint. */
export function Field(props: {
  label: string;
  hint?: ComponentChildren;
  children(control: { id: string; "aria-describedby"?: string }): ComponentChildren;
}) {
  const id = useId();
  const hintId = props.hint ? `${id}-hint` : undefined;
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, "aria-describedby": hintId })}
      {props.hint && (
        <p class="hint" id={hintId}>
          {props.hint}
        </p>
      )}
    </div>
  );
}

interface ValueProps<T> {
  label: string;
  hint?: ComponentChildren;
  value: T;
  onChange(value: NoInfer<T>): void;
}

type InputExtras = Pick<
  ComponentProps<"input">,
  "placeholder" | "required" | "autofocus" | "min" | "max" | "step"
> & { type?: "text" | "url" | "password" | "number" | "date"; suggestions?: string[] };

export function TextField(props: ValueProps<string> & InputExtras) {
  const { label, hint, onChange, suggestions, type = "text", ...rest } = props;
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <>
          <input
            {...control}
            {...rest}
            // Preact's types tie `list` and `role` to one literal type at a time.
            type={type as "text"}
            list={suggestions && `${control.id}-list`}
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function TextArea(props: ValueProps<string> & { autofocus?: boolean }) {
  const { label, hint, onChange, ...rest } = props;
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          {...rest}
          rows={6}
          dir="auto"
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

type Choices<T> = { options: readonly (readonly [value: T, label: string])[] };

export function SelectField<T extends string>(props: ValueProps<T> & Choices<T>) {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <select
          {...control}
          value={props.value}
          onChange={(event) => props.onChange(event.currentTarget.value as T)}
        >
          {props.options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ label, hint, value, onChange }: ValueProps<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <span class="hint">{hint}</span>}
      </span>
    </label>
  );
}

export function Segments<T extends string>(props: ValueProps<T> & Choices<T>) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

/** Chips of which any number may be on. */
export function Chips(props: ValueProps<string[]> & Choices<string>) {
  const { value: chosen, onChange } = props;
  return (
    <div class="chips" role="group" aria-label={props.label}>
      {props.options.map(([value, label]) => {
        const isOn = chosen.includes(value);
        const toggle = () =>
          onChange(isOn ? chosen.filter((v) => v !== value) : [...chosen, value]);
        return (
          <button key={value} type="button" class="chip" aria-pressed={isOn} onClick={toggle}>
            <span class="clip">{label}</span>
          </button>
        );
      })}
    </div>
  );
}

const NOTE_ICONS = { info: Info, good: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function Note(props: { tone?: keyof typeof NOTE_ICONS; children: ComponentChildren }) {
  const { tone = "info", children } = props;
  const Icon = NOTE_ICONS[tone];
  return (
    <div class={`note ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export const Spinner = () => <span class="spinner" aria-hidden="true" />;

export function Empty(props: { icon: ComponentType; children: ComponentChildren }) {
  return (
    <div class="empty">
      <props.icon />
      {props.children}
    </div>
  );
}
