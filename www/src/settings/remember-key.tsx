import { Check } from "../ui/controls.tsx";

/** Shown once there is a key. */
export function RememberKey(props: {
  apiKey?: string;
  value: boolean;
  onChange(value: boolean): void;
}) {
  if (!props.apiKey) return null;
  return (
    <Check
      label="Remember the key on this device"
      hint="It is then stored unencrypted in this browser. Otherwise it is forgotten when the page closes."
      value={props.value}
      onChange={props.onChange}
    />
  );
}
