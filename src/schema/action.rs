//! The grammar of `action.yml`. The runner ignores keys that it does not know at the top and in inputs.
//!
//! Source: `action_yaml.json` of actions/runner, August 2026.

use super::checks;
use super::shape::Shape::{self, *};
use super::shape::{Key, Variant, key, required};
use super::workflow::{ENV, SHELL, STEP_ID};
use crate::data::Words;
use crate::data::contexts::Contexts as C;

const IN_DEFAULT: C = C::of(&[C::GITHUB, C::STRATEGY, C::MATRIX, C::JOB, C::RUNNER, C::HASH_FILES]);
const IN_OUTPUT: C = C::of(&[C::GITHUB, C::STRATEGY, C::MATRIX, C::JOB, C::RUNNER, C::INPUTS, C::STEPS, C::ENV]);
const IN_STEP: C = C::of(&[IN_OUTPUT, C::HASH_FILES]);

pub static ACTION: Shape = Checked(
    checks::action_outputs,
    &Open(
        &[
            key("name", &Text),
            key("description", &Text),
            key("author", &Any),
            key("inputs", &Map(&INPUT)),
            key("outputs", &Map(&Record(&[key("description", &Text), key("value", &In(IN_OUTPUT, &Text))]))),
            required("runs", &RUNS),
            key("branding", &Any),
        ],
        &Any,
    ),
);

static INPUT: Shape = Open(
    &[
        key("description", &Any),
        key("required", &Any),
        key("default", &In(IN_DEFAULT, &Text)),
        key("deprecationMessage", &Any),
    ],
    &Any,
);

static CONDITION: Shape = In(C::of(&[IN_STEP, C::STATUS_FUNCTIONS]), &Condition);
const PRE_IF: Key = key("pre-if", &CONDITION);
const POST_IF: Key = key("post-if", &CONDITION);

static RUNS: Shape = Variants(&[
    Variant {
        name: "a composite action",
        keys: &[required("using", &Choice(Words::new("composite Composite"))), required("steps", &STEPS)],
    },
    Variant {
        name: "a JavaScript action",
        keys: &[
            required("using", &Choice(Words::new("node24 node20 node16 node12"))),
            required("main", &NonEmpty),
            key("pre", &NonEmpty),
            key("post", &NonEmpty),
            PRE_IF,
            POST_IF,
        ],
    },
    Variant {
        name: "a Docker action",
        keys: &[
            required("using", &Choice(Words::new("docker Docker"))),
            required("image", &NonEmpty),
            key("args", &List(&In(C::INPUTS, &Text))),
            key("env", &In(C::INPUTS, &Map(&Text))),
            key("entrypoint", &NonEmpty),
            key("pre-entrypoint", &NonEmpty),
            key("post-entrypoint", &NonEmpty),
            PRE_IF,
            POST_IF,
        ],
    },
]);

static STEP_VARIABLES: Shape = In(IN_STEP, &ENV);
const NAME: Key = key("name", &In(IN_STEP, &Text));
const ID: Key = key("id", &STEP_ID);
const IF: Key = key("if", &CONDITION);
const STEP_ENV: Key = key("env", &STEP_VARIABLES);
const CONTINUE_ON_ERROR: Key = key("continue-on-error", &In(IN_STEP, &Bool));

static STEPS: Shape = List(&Step(&Variants(&[
    Variant {
        name: "a `run` step",
        keys: &[
            NAME,
            required("shell", &In(IN_STEP, &SHELL)),
            required("run", &In(IN_STEP, &Text)),
            ID,
            IF,
            STEP_ENV,
            key("working-directory", &In(IN_STEP, &Text)),
            CONTINUE_ON_ERROR,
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
        ],
    },
])));
