import { ZoomIn, ZoomOut } from "lucide-preact";
import { IconButton } from "../ui/controls.tsx";

export function ZoomButtons(props: { step: number; steps: number; onChange(step: number): void }) {
  const { step, steps, onChange } = props;
  return (
    <>
      <IconButton
        icon={ZoomOut}
        label="Zoom out"
        disabled={step === 0}
        onClick={() => onChange(step - 1)}
      />
      <IconButton
        icon={ZoomIn}
        label="Zoom in"
        disabled={step === steps - 1}
        onClick={() => onChange(step + 1)}
      />
    </>
  );
}
