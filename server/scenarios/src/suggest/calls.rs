//! Ways to call a method: in which state of the scenarios, on what, and with what.

use reprose_matching::words;

use super::{
    classes::{Classes, Method, package, source_name},
    states::State,
};

const MOST_STATES: usize = 2;
const DEEPEST_CONSTRUCTION: usize = 3;
/// For each of the JDK's types, two values. Java 8 has them all.
const VALUES: [(&str, [&str; 2]); 30] = [
    ("java.time.ZonedDateTime", ["java.time.ZonedDateTime.parse(\"2020-01-15T10:00Z\")"; 2]),
    ("int", ["1", "0"]),
    ("java.lang.Integer", ["1", "0"]),
    ("long", ["1L", "0L"]),
    ("java.lang.Long", ["1L", "0L"]),
    ("double", ["1.5", "0.0"]),
    ("java.lang.Double", ["1.5", "0.0"]),
    ("float", ["1.5f", "0f"]),
    ("java.lang.Float", ["1.5f", "0f"]),
    ("short", ["(short) 1", "(short) 0"]),
    ("byte", ["(byte) 1", "(byte) 0"]),
    ("char", ["'a'", "'1'"]),
    ("boolean", ["true", "false"]),
    ("java.lang.Boolean", ["true", "false"]),
    ("java.lang.String", ["\"sample\"", "\"1\""]),
    ("java.lang.Object", ["\"sample\"", "1"]),
    ("java.math.BigDecimal", ["java.math.BigDecimal.TEN", "java.math.BigDecimal.ZERO"]),
    ("java.time.LocalDate", ["java.time.LocalDate.of(2020, 1, 15)"; 2]),
    ("java.time.LocalTime", ["java.time.LocalTime.of(10, 0)", "java.time.LocalTime.of(23, 0)"]),
    ("java.time.LocalDateTime", ["java.time.LocalDateTime.of(2020, 1, 15, 10, 0)"; 2]),
    ("java.time.Instant", ["java.time.Instant.EPOCH"; 2]),
    ("java.time.Duration", ["java.time.Duration.ofMinutes(5)"; 2]),
    ("java.time.DayOfWeek", ["java.time.DayOfWeek.MONDAY", "java.time.DayOfWeek.SUNDAY"]),
    ("java.util.Date", ["new java.util.Date(0)"; 2]),
    ("java.util.List", ["new java.util.ArrayList<>()"; 2]),
    ("java.util.Collection", ["new java.util.ArrayList<>()"; 2]),
    ("java.util.Set", ["new java.util.HashSet<>()"; 2]),
    ("java.util.Map", ["new java.util.HashMap<>()"; 2]),
    ("java.util.Optional", ["java.util.Optional.empty()"; 2]),
    ("java.lang.Throwable", ["new RuntimeException()"; 2]),
];

/// One call, to be made from a glue class after a state's steps.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub state: &'a State,
    pub class: &'a str,
    pub method: &'a Method,
    /// The expression for the object, unless the method is static or a constructor.
    pub receiver: Option<String>,
    /// The state holds the receiver, so that its getters can be asked afterwards.
    pub is_held: bool,
    pub arguments: Vec<String>,
}

pub(super) struct Caller<'a> {
    pub classes: &'a Classes,
    /// The shortest first. The first has no steps.
    pub states: &'a [State],
}

impl<'a> Caller<'a> {
    /// The likeliest first, or why there is none. A private method is reached through its callers.
    pub fn calls(&self, class: &'a str, method: &'a Method) -> Result<Vec<Call<'a>>, &'static str> {
        let methods = &self.classes.0[class].methods;
        let mut targets = vec![method];
        for _ in 0..3 {
            let calls =
                targets.iter().flat_map(|it| self.direct_calls(class, it)).collect::<Vec<_>>();
            if !calls.is_empty() {
                return Ok(calls);
            }
            let calls_one =
                |caller: &&Method| targets.iter().any(|it| caller.calls.contains(&it.name));
            targets = methods.iter().filter(calls_one).take(3).collect();
        }
        Err(
            match self.states.iter().any(|it| {
                self.classes.is_visible(class, package(&it.glue))
                    && method.is_callable(class, package(&it.glue))
            }) {
                true => "no object to call it on was found or could be made",
                false => "glue cannot see it, or any of its callers",
            },
        )
    }

    fn direct_calls(&self, class: &'a str, method: &'a Method) -> Vec<Call<'a>> {
        let needs_object = !method.is_static() && !method.is_constructor();
        let usable = self.states.iter().filter(|it| method.is_callable(class, package(&it.glue)));
        let mut states: Vec<(&State, Option<&str>, usize)> = usable
            .map(|state| {
                let held = state
                    .objects
                    .iter()
                    .find(|(_, it)| needs_object && self.classes.runs(it, class, method));
                let lacks = |wanted: &&String| {
                    self.classes.0.contains_key(*wanted)
                        && state.find(self.classes, wanted).is_none()
                };
                let lacking = method.parameters.iter().filter(lacks).count()
                    + 10 * usize::from(needs_object && held.is_none());
                (state, held.map(|(code, _)| code.as_str()), lacking)
            })
            .collect();
        states.sort_by_key(|(.., lacking)| *lacking);
        // Beside the shortest way there, the state that holds most.
        let richest =
            states.iter().filter(|it| it.1.is_some()).max_by_key(|it| it.0.objects.len()).copied();
        let chosen = states.first().copied().into_iter().chain(richest).take(MOST_STATES);
        let variants = chosen.clone().map(|it| (it, 0)).chain(chosen.take(1).map(|it| (it, 1)));
        let mut calls: Vec<Call> = Vec::new();
        for ((state, held, _), variant) in variants {
            let builder = Builder { classes: self.classes, state, variant };
            let heirs = self.classes.0.keys().filter(|it| self.classes.runs(it, class, method));
            let receiver = held
                .map(String::from)
                .or_else(|| heirs.filter(|_| needs_object).find_map(|it| builder.make(it, 0)));
            let is_possible = match method.is_constructor() {
                true => builder.can_construct(class),
                false => {
                    receiver.is_some()
                        || !needs_object && self.classes.is_visible(class, package(&state.glue))
                }
            };
            let is_comparison = |wanted: &String| {
                method.name == "equals" && wanted == "java.lang.Object" && variant == 0
            };
            let argument = |wanted: &String| {
                receiver
                    .clone()
                    .filter(|_| is_comparison(wanted))
                    .unwrap_or_else(|| builder.value(wanted, 0))
            };
            let arguments = method.parameters.iter().map(argument).collect();
            let call = Call { state, class, method, receiver, is_held: held.is_some(), arguments };
            let is_known = calls
                .iter()
                .any(|it| std::ptr::eq(it.state, state) && it.arguments == call.arguments);
            calls.extend((is_possible && !is_known).then_some(call));
        }
        calls
    }
}

/// Makes values from a state's objects, or else from nothing.
struct Builder<'a> {
    classes: &'a Classes,
    state: &'a State,
    variant: usize,
}

impl Builder<'_> {
    fn value(&self, wanted: &str, depth: usize) -> String {
        let listed = VALUES
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, values)| values[self.variant].to_owned());
        let array = || {
            wanted.strip_suffix("[]").map(|element| {
                format!("new {}[] {{{}}}", source_name(element), self.value(element, depth + 1))
            })
        };
        let held = || self.state.find(self.classes, wanted).map(String::from);
        let heirs =
            self.classes.0.keys().filter(|it| *it != wanted && self.classes.is_a(it, wanted));
        let made = || {
            std::iter::once(wanted)
                .chain(heirs.map(String::as_str))
                .find_map(|it| self.make(it, depth))
        };
        listed
            .or_else(array)
            .or_else(held)
            .or_else(made)
            .unwrap_or_else(|| format!("({}) null", source_name(wanted)))
    }

    fn can_construct(&self, name: &str) -> bool {
        let class = &self.classes.0[name];
        !class.is_abstract
            && class.constants.is_empty()
            && self.classes.is_visible(name, package(&self.state.glue))
    }

    /// By an enum's constant, the smallest constructor or a static factory.
    fn make(&self, name: &str, depth: usize) -> Option<String> {
        let from = package(&self.state.glue);
        let class = self
            .classes
            .0
            .get(name)
            .filter(|_| depth < DEEPEST_CONSTRUCTION && self.classes.is_visible(name, from))?;
        if let Some(constant) = class.constants.get(self.variant).or(class.constants.first()) {
            return Some(format!("{}.{constant}", source_name(name)));
        }
        let makers = class
            .methods
            .iter()
            .filter(|it| it.is_callable(name, from) && !it.parameters.iter().any(|it| it == name));
        let makers = makers.filter(|it| {
            it.is_constructor() && self.can_construct(name) || it.is_static() && it.result == name
        });
        let maker = makers.min_by_key(|it| (!it.is_constructor(), it.parameters.len()))?;
        let arguments: Vec<String> =
            maker.parameters.iter().map(|it| self.value(it, depth + 1)).collect();
        Some(invocation(name, maker, None, &arguments))
    }
}

pub(super) fn invocation(
    class: &str,
    method: &Method,
    receiver: Option<&str>,
    arguments: &[String],
) -> String {
    match method.is_constructor() {
        true => format!("new {}({})", source_name(class), arguments.join(", ")),
        false => format!(
            "{}.{}({})",
            receiver.map_or(source_name(class), String::from),
            method.name,
            arguments.join(", ")
        ),
    }
}

/// "org.shop.OrderLine" gives "order line".
pub(super) fn noun(class: &str) -> String {
    words(class.rsplit(['.', '$']).next().unwrap_or(class)).join(" ")
}
