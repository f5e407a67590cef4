//! The grammar of a workflow, with the contexts that each key allows.
//!
//! Source: `workflow-v1.0.json` of actions/languageservices and actions/runner (August 2026), and GitHub's
//! changelog up to 2027-01-02. Where they differ, the grammar takes what either takes.

use super::checks;
use super::shape::Shape::{self, *};
use super::shape::{Key, Variant, key, required};
use super::triggers;
use crate::data::Words;
use crate::data::contexts::Contexts as C;

pub(super) const BEFORE_JOBS: C = C::of(&[C::GITHUB, C::INPUTS, C::VARS]);
const BEFORE_MATRIX: C = C::of(&[BEFORE_JOBS, C::NEEDS]);
const BEFORE_RUNNER: C = C::of(&[BEFORE_MATRIX, C::STRATEGY, C::MATRIX]);
const ON_RUNNER_NO_SECRETS: C = C::of(&[BEFORE_RUNNER, C::STEPS, C::JOB, C::RUNNER, C::ENV]);
const ON_RUNNER: C = C::of(&[ON_RUNNER_NO_SECRETS, C::SECRETS]);
const IN_STEP: C = C::of(&[ON_RUNNER, C::HASH_FILES]);

pub static WORKFLOW: Shape = Record(&[
    key("name", &Text),
    required("on", &Custom(triggers::validate)),
    required("jobs", &Checked(checks::jobs, &Jobs(&JOB))),
    key("permissions", &PERMISSIONS),
    key("concurrency", &In(BEFORE_JOBS, &Either(&[Text, Checked(checks::concurrency, &CONCURRENCY)]))),
    key("env", &In(C::of(&[BEFORE_JOBS, C::SECRETS]), &ENV)),
    key("defaults", &Record(&[key("run", &RUN_DEFAULTS)])),
    key("run-name", &In(BEFORE_JOBS, &Text)),
    key("description", &Text),
    key("cache-mode", &CACHE_MODE),
]);

pub(super) const NAMES: Shape = Either(&[NonEmpty, List(&NonEmpty)]);
pub(super) static ENV: Shape = Checked(checks::variable_names, &Map(&Text));
pub(super) static SHELL: Shape = Checked(checks::shell, &NonEmpty);
pub(super) static STEP_ID: Shape = Checked(checks::id, &NonEmpty);
static PERMISSIONS: Shape = Either(&[Choice(Words::new("read-all write-all")), Checked(checks::scopes, &Map(&Any))]);
static CACHE_MODE: Shape = Choice(Words::new("read write write-only none"));
static RUN_DEFAULTS: Shape = Record(&[key("shell", &SHELL), key("working-directory", &NonEmpty)]);
static CONCURRENCY: Shape = Record(&[
    required("group", &NonEmpty),
    key("cancel-in-progress", &Bool),
    key("queue", &Choice(Words::new("single max"))),
]);
static JOB_GROUP: Shape = In(BEFORE_RUNNER, &Either(&[NonEmpty, Checked(checks::concurrency, &CONCURRENCY)]));
static MINUTES: Shape = Checked(checks::timeout, &Number);

const JOB_NAME: Key = key("name", &In(BEFORE_RUNNER, &Text));
const JOB_IF: Key = key("if", &In(C::of(&[BEFORE_MATRIX, C::STATUS_FUNCTIONS]), &Condition));
const JOB_NEEDS: Key = key("needs", &NAMES);
const JOB_CONCURRENCY: Key = key("concurrency", &JOB_GROUP);
const JOB_STRATEGY: Key = key("strategy", &STRATEGY);

static JOB: Shape = Checked(
    checks::job,
    &Variants(&[
        Variant {
            name: "a job that runs steps",
            keys: &[
                required("runs-on", &In(BEFORE_RUNNER, &RUNS_ON)),
                key("steps", &Checked(checks::not_empty, &STEPS)),
                JOB_NAME,
                JOB_IF,
                JOB_NEEDS,
                JOB_STRATEGY,
                key("permissions", &PERMISSIONS),
                key("timeout-minutes", &In(BEFORE_RUNNER, &MINUTES)),
                key("env", &In(C::of(&[BEFORE_RUNNER, C::SECRETS]), &ENV)),
                key("outputs", &Map(&In(ON_RUNNER, &Text))),
                JOB_CONCURRENCY,
                key("defaults", &Record(&[key("run", &In(C::of(&[BEFORE_RUNNER, C::ENV]), &RUN_DEFAULTS))])),
                key("environment", &In(BEFORE_RUNNER, &Either(&[Text, ENVIRONMENT]))),
                key("continue-on-error", &In(BEFORE_RUNNER, &Bool)),
                key("container", &In(BEFORE_RUNNER, &Either(&[Text, Checked(checks::container, &Record(CONTAINER))]))),
                key(
                    "services",
                    &In(BEFORE_RUNNER, &Map(&Either(&[Text, Checked(checks::container, &Record(SERVICE))]))),
                ),
                key("cancel-timeout-minutes", &In(BEFORE_RUNNER, &Number)),
                key("snapshot", &In(BEFORE_RUNNER, &Either(&[NonEmpty, SNAPSHOT]))),
                key("cache-mode", &CACHE_MODE),
            ],
        },
        Variant {
            name: "a job that calls a workflow",
            keys: &[
                required("uses", &NonEmpty),
                key("with", &Map(&In(BEFORE_RUNNER, &Text))),
                key(
                    "secrets",
                    &Either(&[Choice(Words::new("inherit")), Map(&In(C::of(&[BEFORE_RUNNER, C::SECRETS]), &Text))]),
                ),
                JOB_NAME,
                JOB_IF,
                JOB_NEEDS,
                JOB_STRATEGY,
                key("permissions", &PERMISSIONS),
                JOB_CONCURRENCY,
                key("cache-mode", &CACHE_MODE),
            ],
        },
    ]),
);

const LABELS: Shape = Either(&[NonEmpty, Checked(checks::not_empty, &List(&NonEmpty))]);
static RUNS_ON: Shape =
    Either(&[LABELS, Record(&[key("group", &Checked(checks::runner_group, &NonEmpty)), key("labels", &LABELS)])]);

static STRATEGY: Shape = In(
    BEFORE_MATRIX,
    &Record(&[
        key("matrix", &Open(&[key("include", &List(&Map(&Any))), key("exclude", &List(&Map(&Any)))], &List(&Any))),
        key("fail-fast", &Bool),
        key("max-parallel", &Checked(checks::max_parallel, &Number)),
    ]),
);

const ENVIRONMENT: Shape =
    Record(&[required("name", &Text), key("url", &In(ON_RUNNER_NO_SECRETS, &Text)), key("deployment", &Bool)]);

const SNAPSHOT: Shape = Record(&[
    required("image-name", &NonEmpty),
    key("version", &Checked(checks::snapshot_version, &NonEmpty)),
    key("if", &STEP_CONDITION),
]);

const CREDENTIALS: Shape =
    Checked(checks::credentials, &Record(&[key("username", &NonEmpty), key("password", &NonEmpty)]));
const SERVICE: &[Key] = &[
    key("image", &Text),
    key("options", &Text),
    key("env", &Map(&In(ON_RUNNER, &Text))),
    key("ports", &List(&NonEmpty)),
    key("volumes", &List(&NonEmpty)),
    key("credentials", &In(C::of(&[C::SECRETS, C::ENV]), &CREDENTIALS)),
    key("entrypoint", &Text),
    key("command", &Text),
];
/// A job's own container takes no `entrypoint` or `command`.
const CONTAINER: &[Key] = SERVICE.split_at(SERVICE.len() - 2).0;

static STEP_CONDITION: Shape = In(C::of(&[ON_RUNNER_NO_SECRETS, C::HASH_FILES, C::STATUS_FUNCTIONS]), &Condition);
static STEP_VARIABLES: Shape = In(IN_STEP, &ENV);
static STEP_MINUTES: Shape = In(IN_STEP, &MINUTES);
const NAME: Key = key("name", &In(IN_STEP, &Text));
const ID: Key = key("id", &STEP_ID);
const IF: Key = key("if", &STEP_CONDITION);
const STEP_ENV: Key = key("env", &STEP_VARIABLES);
const CONTINUE_ON_ERROR: Key = key("continue-on-error", &In(IN_STEP, &Bool));
const TIMEOUT: Key = key("timeout-minutes", &STEP_MINUTES);
const BACKGROUND: Key = key("background", &Bool);

static STEPS: Shape = List(&Step(&Variants(&[
    Variant {
        name: "a `run` step",
        keys: &[
            NAME,
            required("run", &In(IN_STEP, &Text)),
            ID,
            IF,
            STEP_ENV,
            key("shell", &SHELL),
            key("working-directory", &In(IN_STEP, &Text)),
            CONTINUE_ON_ERROR,
            TIMEOUT,
            BACKGROUND,
        ],
    },
    Variant {
        name: "a `uses` step",
        keys: &[
            NAME,
            required("uses", &NonEmpty),
            key("with", &In(IN_STEP, &Map(&Text))),
            ID,
            IF,
            STEP_ENV,
            CONTINUE_ON_ERROR,
            TIMEOUT,
            BACKGROUND,
        ],
    },
    Variant { name: "a `wait` step", keys: &[NAME, required("wait", &NAMES), ID, CONTINUE_ON_ERROR] },
    Variant {
        name: "a `wait-all` step",
        keys: &[NAME, required("wait-all", &Either(&[Null, Checked(checks::wait_all, &Bool)])), ID, CONTINUE_ON_ERROR],
    },
    Variant { name: "a `cancel` step", keys: &[NAME, required("cancel", &NonEmpty), ID, CONTINUE_ON_ERROR] },
    Variant { name: "a `parallel` group", keys: &[required("parallel", &Checked(checks::parallel, &STEPS))] },
])));
