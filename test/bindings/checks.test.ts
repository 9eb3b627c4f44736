import { Deck, ensemble, math, powerLaw, split3, v2 } from "ebisu-wasm";
import { expect, test } from "vitest";

const atom = [2, 2, 24];
const model = split3.initModel({ halflife: 24 });
const replaceField = (atomIndex, fieldIndex, value) =>
  model.with(atomIndex, model[atomIndex].with(fieldIndex, value));

test.each([
  [RangeError, /elapsed.*NaN/, () => split3.predictRecall(model, Number.NaN)],
  [RangeError, /tnow.*Infinity/, () => v2.predictRecall(atom, Infinity)],
  [TypeError, /elapsed.*"3"/, () => powerLaw.predictRecall(atom, "3")],
  [RangeError, /alpha.*0/, () => v2.predictRecall([0, 2, 1], 1)],
  [RangeError, /model\[1\] beta.*-1/, () => split3.predictRecall(replaceField(1, 2, -1), 1)],
  [RangeError, /halflife.*0/, () => split3.initModel({ halflife: 0 })],
  [RangeError, /w1 \+ w2/, () => split3.initModel({ halflife: 1, w1: 0.7, w2: 0.7 })],
  [
    TypeError,
    /"alphabeta" is not an option/,
    () => split3.initModel({ halflife: 1, alphabeta: 2 }),
  ],
  [TypeError, /"alpha" is not an option/, () => powerLaw.initModel({ halflife: 1, alpha: 2 })],
  [TypeError, /"atoms" is not an option/, () => ensemble.initModel({ firstHalflife: 1, atoms: 2 })],
  [TypeError, /tnow.*""/, () => v2.predictRecall(atom, "")],
  [TypeError, /tnow.*"soon"/, () => v2.predictRecall(atom, "soon")],
  [TypeError, /tnow.*null/, () => v2.predictRecall(atom, null)],
  [TypeError, /tnow.*Date/, () => v2.predictRecall(atom, new Date())],
  [TypeError, /model.*length 2/, () => v2.predictRecall(new Float64Array(2), 1)],
  [RangeError, /alpha.*0/, () => v2.modelToPercentileDecay([0, 2, 1], 1)],
  [TypeError, /alpha.*array/, () => split3.fromV2(model)],
  [TypeError, /quizzes\[0\].*null/, () => new Deck(v2).updateBatch([null])],
  [TypeError, /options/, () => powerLaw.initModel(24)],
  [RangeError, /numAtoms.*65/, () => ensemble.initModel({ firstHalflife: 1, numAtoms: 65 })],
  [RangeError, /successes.*3/, () => v2.updateRecall(atom, 3, 2, 1)],
  [RangeError, /successes.*1.5/, () => v2.updateRecall(atom, 1.5, 2, 1)],
  [RangeError, /total.*0/, () => v2.updateRecall(atom, 0, 0, 1)],
  [RangeError, /q0.*2/, () => split3.updateRecall(model, 1, 1, 1, 2)],
  [RangeError, /weights must sum to 1/, () => split3.predictRecall(replaceField(0, 0, 0.5), 1)],
  [TypeError, /model\[0\]/, () => split3.predictRecall(atom, 1)],
  [TypeError, /model\[0\]/, () => ensemble.predictRecall(model, 1)],
  [TypeError, /model.*null/, () => powerLaw.predictRecall(null, 1)],
  [RangeError, /percentile.*1/, () => split3.modelToPercentileDecay(model, 1)],
  [RangeError, /scale.*-2/, () => split3.rescaleHalflife(model, -2)],
  [RangeError, /out.*length 1/, () => v2.predictRecallBatch([atom, atom], 1, new Float64Array(1))],
  [RangeError, /elapsed.*length 1/, () => v2.predictRecallBatch([atom, atom], [1])],
  [RangeError, /time.*models\[1\]/, () => v2.predictRecallBatch([atom, [1, 1, 0]], 1)],
  [RangeError, /x.*0/, () => math.logGamma(0)],
  [RangeError, /b\[1\].*NaN/, () => math.logBetaBatch([1, 2], [1, Number.NaN])],
  [TypeError, /family/, () => new Deck("split3")],
])("rejects invalid input %#: %o %s", (errorType, message, call) => {
  expect(call).toThrow(errorType);
  expect(call).toThrow(message);
});
