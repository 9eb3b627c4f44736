import { QUIZ_Q0, QUIZ_SUCCESSES, QUIZ_TIME, QUIZ_TOTAL } from "../../assembly/runtime/layout";
import { checkQuiz } from "../checks/models";

export const QUIZ_COLUMNS = [QUIZ_SUCCESSES, QUIZ_TOTAL, QUIZ_TIME, QUIZ_Q0];

/** Validates a quiz and writes it at `quizIndex` in the block. */
export function writeQuiz(
  scratchBuffer: Float64Array,
  quizIndex: number,
  successes: number,
  total: number,
  time: number,
  q0: number | undefined,
): void {
  scratchBuffer[QUIZ_Q0 + quizIndex] = checkQuiz(successes, total, q0);
  scratchBuffer[QUIZ_SUCCESSES + quizIndex] = successes;
  scratchBuffer[QUIZ_TOTAL + quizIndex] = total;
  scratchBuffer[QUIZ_TIME + quizIndex] = time;
}
