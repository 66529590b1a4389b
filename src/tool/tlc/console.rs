//! Untrusted. TLC's messages: their codes, their classes, and the marks that `-tool` puts around them.

use std::io::Write;
use std::sync::OnceLock;

use host::report::printable;
use host::watchdog;

/// TLC's numbers, by which editors tell the messages apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    General = 1000,
    OutOfMemory = 1001,
    StackOverflow = 1005,
    CommandLine = 1102,
    NestedExpression = 2103,
    AssumptionFalse = 2104,
    AssumptionFailed = 2105,
    InvariantFalseInitially = 2107,
    PropertyFalseInitially = 2108,
    InvariantFalse = 2110,
    InvariantFailed = 2111,
    ActionPropertyFalse = 2112,
    ActionPropertyFailed = 2113,
    Deadlock = 2114,
    TemporalPropertyFalse = 2116,
    BehaviorSoFar = 2121,
    BackToState = 2122,
    AssertFailed = 2132,
    Starting = 2185,
    Finished = 2186,
    ModelChecking = 2187,
    Simulating = 2188,
    ComputingInitial = 2189,
    InitialDistinct = 2190,
    InitialRepeated = 2191,
    CheckingLiveness = 2192,
    Success = 2193,
    Depth = 2194,
    Statistics = 2199,
    Progress = 2200,
    CoverageStart = 2201,
    CoverageEnd = 2202,
    SimulationProgress = 2209,
    SimulationStatistics = 2210,
    State = 2217,
    Stuttering = 2218,
    ParsingEnd = 2219,
    ParsingStart = 2220,
    UnsetConstant = 2222,
    NotDefined = 2229,
    Version = 2262,
    CounterExample = 2264,
    ConstrainedLiveness = 2284,
    PostconditionFalse = 2404,
    PostconditionFailed = 2405,
    CoverageOfAction = 2772,
    CoverageOfInit = 2773,
    ParsingFailed = 3002,
    ConfigUnreadable = 5001,
    ConfigWrong = 5002,
    ConfigSyntax = 5006,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Plain = 0,
    Error = 1,
    Warning = 3,
    State = 4,
}

#[derive(Clone)]
pub(crate) struct Message {
    pub(crate) code: Code,
    pub(crate) class: Class,
    pub(crate) text: String,
}

impl Code {
    pub(crate) fn of(self, class: Class, text: impl Into<String>) -> Message {
        Message { code: self, class, text: text.into() }
    }

    pub(crate) fn plain(self, text: impl Into<String>) -> Message {
        self.of(Class::Plain, text)
    }

    pub(crate) fn error(self, text: impl Into<String>) -> Message {
        self.of(Class::Error, text)
    }

    pub(crate) fn warning(self, text: impl Into<String>) -> Message {
        self.of(Class::Warning, text)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Style {
    pub(crate) is_marked: bool,
    pub(crate) hides_warnings: bool,
    pub(crate) hidden: Vec<u32>,
}

/// Standard output, where TLC prints everything.
pub(crate) struct Console {
    pub(crate) style: Style,
    /// Why something could not be printed.
    pub(crate) failure: OnceLock<std::io::Error>,
}

impl Console {
    pub(crate) fn new(style: Style) -> Self {
        Self { style, failure: OnceLock::new() }
    }

    pub(crate) fn say(&self, message: Message) {
        watchdog::aside(|| self.say_in_gauge(message));
    }

    /// For the watchdog's thread, which has the screen already.
    pub(crate) fn say_in_gauge(&self, Message { code, class, text }: Message) {
        let is_hidden = self.style.hidden.contains(&(code as u32))
            || (class == Class::Warning && self.style.hides_warnings);
        if is_hidden && class != Class::Error {
            return;
        }
        if self.style.is_marked {
            let (code, class) = (code as u32, class as u32);
            return self.write(&format!(
                "@!@!@STARTMSG {code}:{class} @!@!@\n{text}\n@!@!@ENDMSG {code} @!@!@"
            ));
        }
        let prefix = match class {
            Class::Plain => "",
            Class::Error => "Error: ",
            Class::Warning => "Warning: ",
            Class::State => "State ",
        };
        self.write(&format!("{prefix}{text}"));
    }

    /// Text that is outside any message.
    pub(crate) fn line(&self, text: &str) {
        watchdog::aside(|| self.write(text));
    }

    fn write(&self, text: &str) {
        match writeln!(std::io::stdout().lock(), "{}", printable(text)) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                self.failure.get_or_init(|| error);
            }
            _ => {}
        }
    }
}

/// The local time.
pub(crate) fn now() -> String {
    chrono::Local::now().format("%Y-%m-%d %H:%M:%S").to_string()
}
