// Labelled inputs. Each calls `onChange` only with valid values, and shows an error for others.

import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { MS_PER_DAY } from "../formatting/days";
import { formatInteger, formatShortDate } from "../formatting/text";

interface SelectFieldProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

export function SelectField<Value>({
  label,
  value,
  options,
  onChange,
}: SelectFieldProps<Value>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={options.findIndex(([optionValue]) => optionValue === value)}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0])}
      >
        {options.map(([, text], i) => (
          <option key={i} value={i}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

const INPUT_TYPES = {
  number: { typeLabel: "a whole number", unit: 1, serialize: String, formatValue: formatInteger },
  date: {
    typeLabel: "a date",
    unit: MS_PER_DAY,
    serialize: (day: number) => new Date(day * MS_PER_DAY).toISOString().slice(0, 10),
    formatValue: formatShortDate,
  },
};

interface BoundedInputProps {
  label: string;
  /** For "date", `value`, `min` and `max` are `Day` numbers. */
  type: keyof typeof INPUT_TYPES;
  value: number;
  min: number;
  max: number;
  onChange(value: number): void;
}

export function BoundedInput({ label, type, value, min, max, onChange }: BoundedInputProps): VNode {
  const { typeLabel, unit, serialize, formatValue } = INPUT_TYPES[type];
  const id = useId();
  const [isValid, setValid] = useState(true);
  const inputRef = useRef<HTMLInputElement>(null);
  // Set the input's value only on blur or when `value` changes, so that partial input is preserved.
  const restoreValue = (): void => {
    const { current } = inputRef;
    if (current && current.valueAsNumber !== value * unit) current.value = serialize(value);
    setValid(true);
  };
  useLayoutEffect(restoreValue, [value]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        ref={inputRef}
        type={type}
        min={serialize(min)}
        max={serialize(max)}
        required
        onBlur={restoreValue}
        aria-invalid={!isValid}
        aria-describedby={isValid ? undefined : `${id}-error`}
        onInput={({ currentTarget: { validity, valueAsNumber } }) => {
          setValid(validity.valid);
          if (validity.valid) onChange(valueAsNumber / unit);
        }}
      />
      {!isValid && (
        <small id={`${id}-error`} class="field-error">
          Enter {typeLabel} from {formatValue(min)} to {formatValue(max)}.
        </small>
      )}
    </div>
  );
}
