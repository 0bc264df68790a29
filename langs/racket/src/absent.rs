//! The parts of Racket that are left out, so that asking for one says so.

/// Each part, with its libraries and names. A trailing `*` stands for any ending.
const PARTS: &[(&str, &str)] = &[
    (
        "classes",
        "racket/class class class* new send send* send/apply make-object instantiate object% \
         interface mixin define/public define/private define/override super-new is-a? \
         get-field set-field! init-field object?",
    ),
    ("units", "racket/unit unit define-unit define-signature invoke-unit compound-unit*"),
    (
        "threads",
        "racket/async-channel racket/engine thread thread? thread-* kill-thread break-thread \
         current-thread sync sync/* make-semaphore semaphore* call-with-semaphore* make-channel \
         channel* make-custodian custodian* current-custodian *-evt evt? make-thread-* \
         call-in-nested-thread",
    ),
    ("places or futures", "racket/place* racket/future place place-* dynamic-place future touch"),
    ("a foreign-function interface", "ffi/*"),
    ("a graphical interface", "racket/gui* racket/draw* 2htdp/* pict* framework* plot* slideshow*"),
    ("networking", "racket/tcp racket/udp net/* web-server* openssl tcp-* udp-* udp?"),
    ("subprocesses", "racket/system subprocess* system system* system/* process process*"),
    (
        "chaperones or impersonators",
        "chaperone* impersonate-* impersonator* make-impersonator-* prop:impersonator-of",
    ),
    (
        "this part of racket/contract",
        "->d ->m dynamic->* *list/c cons/dc hash/dc struct/dc opt/c define-opt/c has-contract? \
         value-contract value-blame contract-stronger? contract-equivalent? contract-exercise \
         contract-random-generate* prop:contract prop:flat-contract prop:chaperone-contract \
         recontract-out define-module-boundary-contract struct-type-property/c generic-instance/c",
    ),
    (
        "special values, handlers, locks or both directions in one port",
        "write-special* make-pipe-with-specials port-display-handler port-write-handler \
         port-print-handler port-read-handler port-commit-peeked port-try-file-lock? \
         port-file-unlock open-input-output-file",
    ),
    (
        "the hooks of the pretty-printer",
        "pretty-print-size-hook pretty-print-print-hook pretty-print-print-line \
         pretty-print-depth pretty-print-current-style-table pretty-print-extend-style-table",
    ),
    ("complex numbers", "make-rectangular make-polar"),
    ("the older Scheme dialects", "scheme scheme/* mzscheme mzlib/* r5rs r6rs rnrs* srfi/*"),
    ("Typed Racket", "typed/*"),
    ("Racket's package catalogue", "pkg* planet* setup/* scribble*"),
    (
        "reflection on Racket's own internals",
        "compiled-* module-compiled-* current-module-name-resolver current-load* current-eval \
         current-compile* syntax-taint* make-security-guard current-security-guard \
         make-will-executor will-* make-plumber plumber* vector-set-performance-stats!",
    ),
];

/// Every name that Racket 8.7's `racket` exports and this one does not.
const NAMES: &str = include_str!("absent.txt");

pub(crate) fn explain(name: &str) -> Option<String> {
    let matches = |pattern: &str| match (pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
        _ if pattern == name => true,
        (Some(start), _) => {
            name.starts_with(start) && start.ends_with(['-', '/']) || is_family(name, start)
        }
        (_, Some(end)) => name.ends_with(end),
        _ => false,
    };
    match PARTS.iter().find(|(_, names)| names.split_whitespace().any(matches)) {
        Some((part, _)) => Some(format!("wb does not have {part}")),
        None => NAMES
            .split_whitespace()
            .any(|it| it == name)
            .then(|| format!("wb does not have Racket's `{name}`")),
    }
}

/// Whether `name` is `stem` itself, or `stem` and then another word.
fn is_family(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '/', '?']))
}
