// Offsets in the scheduler module's buffer. Times are epoch milliseconds, and durations are days.

/** The shape of a block of bindings/store/. It is not imported, so that esbuild inlines this file's constants. */
export const BLOCK_CARD_COUNT = 512;
export const COLUMN_STRIDE = BLOCK_CARD_COUNT + 8;

// A card's state vector. bindings/scheduler/memory-state.ts documents each slot.
export const LOG_FAST = 0;
export const LOG_MIDDLE = 1;
export const LOG_SLOW = 2;
export const EASE = 3;
/** The network updates the slots before this. */
export const LATENT_LENGTH = 4;
export const MAX_PASSED_DAYS = 4;
export const LAST_ELAPSED_DAYS = 5;
export const AGE_DAYS = 6;
export const HARD_FRACTION = 7;
export const EASY_FRACTION = 8;
export const MEAN_DURATION_RESIDUAL = 9;
export const PASS_DURATION_RESIDUAL = 10;
export const LATER_DURATION_RESIDUAL = 11;
export const MEAN_EXCESS_FAILURE_RATE = 12;
/** The slots before this are rounded to four decimals. */
export const ROUNDED_LENGTH = 13;
export const FIRST_RATING = 13;
export const DAY_RATING = 14;
export const LAST_RATING = 15;
export const PASS_COUNT = 16;
export const LAPSE_COUNT = 17;
export const REVIEW_COUNT = 18;
export const LAST_REVIEW = 19;
export const STATE_VECTOR_LENGTH = 20;

// The features of a review. The log-odds of recall are their weighted sum.
export const F_BIAS = 0;
export const F_INVERSE_PASS_COUNT = 1;
export const F_AGE = 2;
/** The features before this have a second weight, which drifts. */
export const DRIFTING_FEATURE_COUNT = 3;
export const F_LAST_ELAPSED = 3;
export const F_STRENGTH = 4;
export const F_NO_PASS = 5;
export const F_FIRST_AGAIN = 6;
export const F_FIRST_HARD = 7;
export const F_FIRST_EASY = 8;
export const F_DAY_AGAIN = 9;
export const F_DAY_HARD = 10;
export const F_DAY_EASY = 11;
export const F_PASS_COUNT = 12;
export const F_LAPSE_COUNT = 13;
export const F_EASE = 14;
export const F_HARD_FRACTION = 15;
export const F_EASY_FRACTION = 16;
/** The features before this depend only on the card's review times and ratings. */
export const HISTORY_FEATURE_COUNT = 17;
export const F_MEAN_DURATION = 17;
export const F_EARLY_DURATION = 18;
export const F_PASS_DURATION = 19;
export const F_LATER_DURATION = 20;
export const F_MEAN_EXCESS_FAILURE = 21;
/** The features before this depend only on the card. */
export const CARD_FEATURE_COUNT = 22;
// Functions of the elapsed time: the curve's log-odds, recency, and recency / (1 + pass count).
export const F_CURVE = 22;
export const F_RECENCY = 23;
export const F_EARLY_RECENCY = 24;
// Features of the current session. Intervals exclude these and F_SESSION.
export const F_EXCESS_FAILURE = 25;
export const F_SESSION_POSITION = 26;
/** The weights before this are persistent, and the rest revert to 0. */
export const PERSISTENT_FEATURE_COUNT = 27;
export const F_SESSION = 27;
export const F_RECENCY_DRIFT = 28;
/** The second weights, in the order of their features. */
export const F_DRIFTS = 29;
export const FEATURE_COUNT = 32;

// The update network. Its outputs read both the inputs and the hidden units.
export const INPUT_COUNT = 12;
export const HIDDEN_COUNT = 16;
export const UNIT_COUNT = INPUT_COUNT + HIDDEN_COUNT;
/** One output for each rating and latent component, Again first. */
export const OUTPUT_COUNT = 4 * LATENT_LENGTH;

// The parameters that all learners share, relative to WEIGHTS.
/** The latent state after a first Good, and the step sizes from it to the other ratings' states. */
export const FIRST_STATES = 0;
export const HIDDEN_WEIGHTS = FIRST_STATES + OUTPUT_COUNT;
export const OUTPUT_WEIGHTS = HIDDEN_WEIGHTS + HIDDEN_COUNT * INPUT_COUNT;
export const NETWORK_LENGTH = OUTPUT_WEIGHTS + OUTPUT_COUNT * UNIT_COUNT;
/** The variance that each persistent weight gains per review. */
export const PROCESS_VARIANCE = NETWORK_LENGTH;
export const DRIFT_DAYS = PROCESS_VARIANCE + 1;
export const DRIFT_REVIEWS = PROCESS_VARIANCE + 2;
export const SESSION_DAYS = PROCESS_VARIANCE + 3;
export const SESSION_REVIEWS = PROCESS_VARIANCE + 4;
/** The stationary standard deviation of each mean-reverting weight. */
export const STANDARD_DEVIATIONS = PROCESS_VARIANCE + 5;
export const MIN_WEIGHTS = STANDARD_DEVIATIONS + FEATURE_COUNT - PERSISTENT_FEATURE_COUNT;
export const MAX_WEIGHTS = MIN_WEIGHTS + FEATURE_COUNT;
/** The feature weights of the default learner. */
export const DEFAULT_WEIGHTS = MAX_WEIGHTS + FEATURE_COUNT;
export const WEIGHTS_LENGTH = DEFAULT_WEIGHTS + FEATURE_COUNT;

// The learner, relative to LEARNER. It starts with the means of a Gaussian posterior over the weights.
/** Rows of single-precision floats. */
export const COVARIANCE = FEATURE_COUNT;
/** The time of the posterior's last update. */
export const POSTERIOR_TIME = COVARIANCE + (FEATURE_COUNT >> 1) * FEATURE_COUNT;
/** The reviews that the posterior has covered, including same-day ones and those of a fit. */
export const POSTERIOR_REVIEW_COUNT = POSTERIOR_TIME + 1;
/** The weights that intervals use: see smoothing.ts. */
export const SMOOTHED_WEIGHTS = POSTERIOR_TIME + 2;
export const POSTERIOR_LENGTH = SMOOTHED_WEIGHTS + FEATURE_COUNT;
export const LEARNER_LAST_REVIEW = POSTERIOR_LENGTH;
export const LEARNER_REVIEW_COUNT = POSTERIOR_LENGTH + 1;
export const TIMED_REVIEW_COUNT = POSTERIOR_LENGTH + 2;
export const SESSION_REVIEW_COUNT = POSTERIOR_LENGTH + 3;
// Moving averages over about 200 reviews: of ln seconds, failures, and ln position in the session.
export const BASELINE_LOG_SECONDS = POSTERIOR_LENGTH + 4;
export const BASELINE_FAILURE_RATE = POSTERIOR_LENGTH + 5;
export const BASELINE_LOG_POSITION = POSTERIOR_LENGTH + 6;
// Moving averages of the failure rate minus its baseline, at two rates.
export const FAST_EXCESS_FAILURE_RATE = POSTERIOR_LENGTH + 7;
export const SLOW_EXCESS_FAILURE_RATE = POSTERIOR_LENGTH + 8;
// The day of the last smoothing step, and the distance that the smoothed weights moved on it.
export const SMOOTHING_DAY = POSTERIOR_LENGTH + 9;
export const SMOOTHING_DISTANCE = POSTERIOR_LENGTH + 10;
export const LEARNER_LENGTH = POSTERIOR_LENGTH + 11;

// The card's curve, relative to CURVE: each atom's 1 / halflife, and then each atom's weight.
export const RATES = 0;
export const ATOM_WEIGHTS = 3;
export const CURVE_LENGTH = 6;

// A block has a column of doubles, the last review times, and then columns of floats: the curve,
// followed by the features or by the state vector. Column 0 is the first feature.
export const CURVE_COLUMN = -CURVE_LENGTH;
// A state vector's time has its own column, so the columns from LAST_REVIEW on hold
// a simulated review's arguments, or else a failure target.
export const IS_LATER_DAY = LAST_REVIEW;
export const PASS_THRESHOLD = LAST_REVIEW + 1;
export const TARGET_LOG_SCALE = LAST_REVIEW;
export const TARGET_OFFSET_DAYS = LAST_REVIEW + 1;
export const TARGET_EXPONENT = LAST_REVIEW + 2;
/** The offset of column 0 in a block, and the length of a block, in doubles. */
export const FIRST_COLUMN = COLUMN_STRIDE + CURVE_LENGTH * (COLUMN_STRIDE >> 1);
export const BLOCK_LENGTH = FIRST_COLUMN + CARD_FEATURE_COUNT * (COLUMN_STRIDE >> 1);

// The metrics of a card. The first two include the session effect.
export const LOG_ODDS = 0;
export const RECALL = 1;
export const BASELINE_RECALL = 2;
/** The baseline recall one day later minus the baseline recall now. */
export const DAILY_CHANGE = 3;

/** A copy of the state vector, for trial reviews. */
export const SAVED_STATE = STATE_VECTOR_LENGTH;
export const CURVE = SAVED_STATE + STATE_VECTOR_LENGTH;
export const FEATURES = CURVE + CURVE_LENGTH;
/** All features of the last query, which `updatePosterior` reads. */
export const QUERY_FEATURES = FEATURES + CARD_FEATURE_COUNT;
/** Single-precision floats. */
export const KALMAN_GAINS = QUERY_FEATURES + FEATURE_COUNT;
export const UNITS = KALMAN_GAINS + (FEATURE_COUNT >> 1);
export const OUTPUTS = UNITS + UNIT_COUNT;
export const DEFAULT_DAYS = OUTPUTS + OUTPUT_COUNT;
/** Aligned to a vector. */
export const WEIGHTS = DEFAULT_DAYS + 2;
/** Aligned to a cache line. */
export const LEARNER = (WEIGHTS + WEIGHTS_LENGTH + 7) & ~7;
export const BLOCK = (LEARNER + LEARNER_LENGTH + 7) & ~7;
/** The offset of the block's column 0 among the buffer's floats. */
export const FLOAT_COLUMNS = 2 * (BLOCK + FIRST_COLUMN);
/** A float for each of the block's cards. */
export const BLOCK_RESULTS = BLOCK + BLOCK_LENGTH;
export const BUFFER_LENGTH = BLOCK_RESULTS + (BLOCK_CARD_COUNT >> 1);
