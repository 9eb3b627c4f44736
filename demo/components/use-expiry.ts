import { useEffect } from "preact/hooks";

const POLLING_INTERVAL_MS = 10_000;

/**
 * Calls `onExpired` with the current time once it reaches `expiryTime`. It polls, since a timeout
 * does not advance while the device sleeps.
 */
export function useExpiry(expiryTime: number, onExpired: (now: number) => void): void {
  useEffect(() => {
    const checkExpiry = (): void => {
      if (Date.now() >= expiryTime) onExpired(Date.now());
    };
    const timer = setInterval(checkExpiry, POLLING_INTERVAL_MS);
    document.addEventListener("visibilitychange", checkExpiry);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", checkExpiry);
    };
  }, [expiryTime]);
}
