// FSRS, compiled as a separate module: replays of reviews, and the recall of blocks of cards.

export {
  areColumnsEqual,
  copyStrided,
  isColumnInRange,
  predictCards,
  prepareCards,
  updateChecksum,
} from "./cards";
export { buffer } from "./common";
export { computeDecayDays } from "./decay";
export { estimateCards, selectCandidates } from "./estimate";
export { replayFsrs6 } from "./fsrs6";
export { replayFsrs7 } from "./fsrs7";
