import { useEffect, useRef, useState } from "preact/hooks";

export interface QueryResult<Value> {
  /** The latest result, retained until the next one arrives. */
  value?: Value;
  error?: Error;
  isStale: boolean;
}

/**
 * Calls `runQuery` whenever the JSON-serializable `query` changes. At most one call is in flight
 * and intermediate queries are dropped, so dragging a slider builds no backlog. Does nothing while
 * `runQuery` or `query` is undefined.
 */
export function useQuery<Query, Value>(
  runQuery: ((query: Query) => Promise<Value>) | undefined,
  query: Query | undefined,
): QueryResult<Value> {
  const queryKey = JSON.stringify(query);
  const [lastResult, setLastResult] = useState<{
    completedKey?: string;
    value?: Value;
    error?: Error;
  }>({});
  const isInFlight = useRef(false);
  useEffect(() => {
    if (
      !runQuery ||
      query === undefined ||
      isInFlight.current ||
      lastResult.completedKey === queryKey
    )
      return;
    isInFlight.current = true;
    runQuery(query)
      .then(
        (value) => ({ value }),
        (error: Error) => ({ error }),
      )
      .then((result) => {
        isInFlight.current = false;
        setLastResult({ completedKey: queryKey, ...result });
      });
  });
  return {
    value: lastResult.value,
    error: lastResult.error,
    isStale: lastResult.completedKey !== queryKey,
  };
}
