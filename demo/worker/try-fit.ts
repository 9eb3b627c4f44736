/**
 * Returns the fit's `value`, or the `reason` of the RangeError that is thrown for insufficient
 * data.
 */
export async function tryFit<Value>(
  fitPromise: Promise<Value>,
): Promise<{ value?: Value; reason?: string }> {
  try {
    return { value: await fitPromise };
  } catch (error) {
    if (error instanceof RangeError) return { reason: error.message };
    throw error;
  }
}
